package dev.varve.importworker.stream.intake;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterators;
import dev.varve.events.EventRows;
import dev.varve.events.RawRecord;
import dev.varve.fold.observation.SnapshotWindow;
import dev.varve.importworker.stream.event.DatedEvent;
import dev.varve.importworker.stream.event.DatedEventReader;
import dev.varve.importworker.stream.event.ReceivedRecord;
import dev.varve.importworker.stream.intake.LeftOutInputs.Incomplete;
import dev.varve.importworker.stream.state.EventHeader;
import dev.varve.importworker.stream.state.EventId;
import dev.varve.importworker.stream.state.SourcePartition;
import dev.varve.importworker.stream.state.StateStore;
import dev.varve.mapping.EarlierInputs;
import dev.varve.mapping.MappedRows;
import dev.varve.mapping.Mapper;
import dev.varve.mapping.outcome.ErasedKeys;
import dev.varve.mapping.outcome.RowOutcome;
import dev.varve.mapping.outcome.StagedOutput;
import dev.varve.mapping.row.SourceInput;
import dev.varve.mapping.row.SourceRows;
import dev.varve.model.value.ValueText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Takes in the events of an import without joins. It maps them, and {@link EventBatch} makes their observations. An
 * event that leaves out an input of an expression is mapped a second time, with the value from {@link LeftOutInputs}.
 */
public final class DirectIntake implements Intake {
    private final IntakeContext context;
    private final Mapper mapper;
    private final DatedEventReader reader;
    private final EventKeys keys;
    private final List<SourceInput> filterInputs;
    private final boolean carriesInputs;
    private final boolean reprocessing;

    /** {@code reprocessing} says that the events were staged before. */
    public DirectIntake(IntakeContext context, DatedEventReader reader, boolean reprocessing) {
        this.context = context;
        this.mapper = context.mapper();
        this.reader = reader;
        this.keys = new EventKeys(context);
        this.filterInputs = mapper.filterInputs();
        this.carriesInputs = mapper.needsEarlierEvents();
        this.reprocessing = reprocessing;
    }

    @Override
    public StreamWrite take(Iterator<DatedEvent> events) throws InterruptedException {
        Step step = new Step(Set.of());
        // Expressions go to their worker in one request, and earlier inputs are found once a step. Without either,
        // small parts stay in the processor's cache.
        Iterator<List<DatedEvent>> parts = mapper.hasExpressions() || carriesInputs
                ? Iterators.singletonIterator(ImmutableList.copyOf(events))
                : Iterators.partition(events, Mapper.ROWS_IN_CACHE);
        while (parts.hasNext()) {
            step.add(parts.next());
        }
        return new StreamWrite(step::write);
    }

    @Override
    public void deleteAbsent(
            String topic, EventHeader header, SnapshotWindow snapshot, StateStore state, StagedOutput output) {
        output.truncations().add(header.truncation(context.streamImport().id(), snapshot));
    }

    /** Maps more of the staged events whose left-out inputs a late event has changed. */
    @Override
    public Optional<StreamWrite> settle() throws InterruptedException {
        Set<UUID> rowIds = context.state()
                .read(state ->
                        new StatedInputTable(state).unsettled(context.limits().rows()));
        if (rowIds.isEmpty()) {
            return Optional.empty();
        }
        Step step = new Step(rowIds);
        step.add(List.of());
        return Optional.of(new StreamWrite(step::write));
    }

    private EventRows rowsOf(List<DatedEvent> events) {
        return new EventRows(
                events.stream().map(keys::row).toList(), context.streamImport().source());
    }

    private final class Step {
        private final ErasedKeys erasedKeys = context.erasedKeys();
        private final EventBatch batch = new EventBatch(context.streamImport(), keys, erasedKeys);
        private final UncapturedFilterInputs uncaptured = new UncapturedFilterInputs(context, batch::warn);
        private final LeftOutInputs leftOutInputs;

        Step(Set<UUID> unsettledRows) {
            this.leftOutInputs = new LeftOutInputs(context, unsettledRows, reprocessing);
        }

        void add(List<DatedEvent> read) throws InterruptedException {
            List<DatedEvent> arrived = uncaptured.withoutUnstaged(read, reprocessing);
            List<DatedEvent> stating =
                    arrived.stream().filter(event -> event.header().states()).toList();
            EventRows rows = rowsOf(stating);
            MappedRows mapped = mapper.map(rows, context.unanswered());

            // Events of earlier batches that these change are appended. Only events that state a row have an outcome.
            List<DatedEvent> events = new ArrayList<>(arrived);
            List<RowOutcome> outcomes = new ArrayList<>(mapped.outcomes());
            if (carriesInputs) {
                leftOutInputs.note(stating, rows, mapped, erasedKeys);
                mapWithEarlierInputs(stating, events, outcomes);
            }
            Map<EventId, RowOutcome> earlierKeys = keys.earlier(events);
            retainStagedValues(events, outcomes, reprocessing ? 0 : stating.size());

            Iterator<RowOutcome> nextOutcome = outcomes.iterator();
            for (DatedEvent event : events) {
                if (event.header().states()) {
                    batch.addRow(event, nextOutcome.next(), earlierKeys.get(event.eventId()));
                } else {
                    batch.addOther(event, earlierKeys.get(event.eventId()));
                }
            }
        }

        StagedOutput write(StateStore state) {
            leftOutInputs.write(state);
            context.noteRespelledIntegers(state);
            return batch.write(state);
        }

        /** Replaces the outcomes of the events that lack inputs, and appends the staged events whose inputs have changed. */
        private void mapWithEarlierInputs(List<DatedEvent> stating, List<DatedEvent> events, List<RowOutcome> outcomes)
                throws InterruptedException {
            List<Incomplete> incomplete = context.state().read(leftOutInputs::incompleteEvents);
            if (incomplete.isEmpty()) {
                return;
            }
            Map<EventId, Integer> indexes = new HashMap<>();
            for (int i = 0; i < stating.size(); i++) {
                indexes.put(stating.get(i).eventId(), i);
            }
            Map<Integer, SourcePartition> partitions = context.state().read(StateStore::partitions);
            List<DatedEvent> lacking = new ArrayList<>();
            for (Incomplete each : incomplete) {
                Integer index = indexes.get(each.event().eventId());
                lacking.add(index == null ? decode(each.event(), partitions) : stating.get(index));
            }
            EarlierInputs earlier = (row, input) -> earlierInput(lacking.get(row), incomplete.get(row), input);
            SourceRows rows = new FilledRows(
                    rowsOf(lacking),
                    (row, input) -> incomplete.get(row).fills(input) ? earlier.value(row, input) : ValueText.UNSTATED);
            List<RowOutcome> completed = uncaptured.map(lacking, rows, earlier);
            for (int i = 0; i < lacking.size(); i++) {
                Integer index = indexes.get(lacking.get(i).eventId());
                RowOutcome outcome = withRemedy(completed.get(i), lacking.get(i), incomplete.get(i));
                if (index == null) {
                    batch.revise(lacking.get(i), incomplete.get(i).event().key());
                    events.add(lacking.get(i));
                    outcomes.add(outcome);
                } else {
                    outcomes.set(index, outcome);
                }
            }
        }

        private DatedEvent decode(StatedInputTable.Entry kept, Map<Integer, SourcePartition> partitions) {
            EventHeader header = kept.header();
            SourcePartition partition = Objects.requireNonNull(partitions.get(header.partitionId()));
            RawRecord record = RawRecord.fromBytes(Objects.requireNonNull(kept.record()));
            return reader.of(new ReceivedRecord(partition, header.offset(), record), header);
        }

        /**
         * An input stays unstated, and with it the result, in two cases. A column that a capture left out had a value, so
         * null would be wrong. And a reprocess must not replace a result by one that is computed without a dropped column.
         * The filter needs a result, so it takes a column that was never there for null; but not a placeholder, which
         * stands for some value, nor a column that the row may have stated before the filter read it.
         */
        private @Nullable String earlierInput(DatedEvent event, Incomplete incomplete, SourceInput input) {
            boolean absent = !EventRows.has(event.after(), input);
            boolean unknown = filterInputs.contains(input)
                    ? (!absent && !input.isIn(incomplete.earlierInputs())) || mayPrecedeFilter(event, incomplete, input)
                    : absent && reprocessing && !event.after().declaredColumns().isEmpty();
            return unknown || event.wasCapturedWithout(input)
                    ? ValueText.UNSTATED
                    : input.valueIn(incomplete.earlierInputs());
        }

        /** Whether the event lacks an input whose last value may be in an event from before the filter read it. */
        private boolean mayPrecedeFilter(DatedEvent event, Incomplete incomplete, SourceInput input) {
            return !reprocessing
                    && context.streamImport().definition().wasRefiltered()
                    && !EventRows.has(keys.row(event), input)
                    && !event.wasCapturedWithout(input)
                    && !FilterInputGaps.isKnown(input, incomplete.earlierInputs());
        }

        private RowOutcome withRemedy(RowOutcome outcome, DatedEvent event, Incomplete incomplete) {
            if (outcome instanceof RowOutcome.Bad bad
                    && filterInputs.stream().anyMatch(input -> mayPrecedeFilter(event, incomplete, input))) {
                String reason =
                        "%s; the row has events from before the filter read that column. Run `varve reprocess %s`"
                                .formatted(
                                        bad.rejection(),
                                        context.streamImport().entity().slug());
                return new RowOutcome.Bad(bad.key(), reason, bad.badColumns());
            }
            return outcome;
        }

        /** The outcomes from the index {@code firstRestaged} on are of events that were staged before. */
        private void retainStagedValues(List<DatedEvent> events, List<RowOutcome> outcomes, int firstRestaged) {
            if (firstRestaged == outcomes.size()) {
                return;
            }
            List<DatedEvent> stating =
                    events.stream().filter(event -> event.header().states()).toList();
            RetainedValues retained = new RetainedValues(context);
            for (int i = firstRestaged; i < outcomes.size(); i++) {
                retained.retainLacking(stating.get(i).eventId(), keys.row(stating.get(i)), outcomes.get(i));
            }
            retained.restore();
        }
    }
}
