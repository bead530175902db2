package dev.varve.importworker.stream.intake;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterators;
import dev.varve.events.EventRows;
import dev.varve.events.LeftOutColumns;
import dev.varve.events.RawRecord;
import dev.varve.fold.observation.SnapshotWindow;
import dev.varve.importworker.stream.event.DatedEvent;
import dev.varve.importworker.stream.event.DatedEventReader;
import dev.varve.importworker.stream.event.ReceivedRecord;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.state.EventHeader;
import dev.varve.importworker.stream.state.EventId;
import dev.varve.importworker.stream.state.SourcePartition;
import dev.varve.importworker.stream.state.StateAccess;
import dev.varve.importworker.stream.state.StateStore;
import dev.varve.mapping.MappedRows;
import dev.varve.mapping.Mapper;
import dev.varve.mapping.outcome.ErasedKeys;
import dev.varve.mapping.outcome.RowOutcome;
import dev.varve.mapping.outcome.StagedOutput;
import dev.varve.mapping.row.SourceInput;
import dev.varve.model.Names;
import dev.varve.model.value.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Takes in the events of an import without joins, each of which is an observation. */
public final class DirectIntake implements Intake {
    private final StreamImport streamImport;
    private final Mapper mapper;
    private final DatedEventReader decoder;
    private final BusinessKeys keys;
    private final List<SourceInput> carried;

    private final boolean reprocessing;

    /** {@code reprocessing} says that the events were staged before. */
    public DirectIntake(StreamImport streamImport, Mapper mapper, DatedEventReader decoder, boolean reprocessing) {
        this.reprocessing = reprocessing;
        this.streamImport = streamImport;
        this.mapper = mapper;
        this.decoder = decoder;
        this.keys = new BusinessKeys(mapper, streamImport.source());
        this.carried = mapper.carriedInputs();
    }

    @Override
    public StreamWrite take(Iterator<DatedEvent> arrivals, StateAccess recall, Runnable unanswered)
            throws InterruptedException {
        // Only expressions have inputs to carry, and all of a batch's go in one request.
        Iterator<List<DatedEvent>> parts = mapper.hasExpressions()
                ? Iterators.singletonIterator(ImmutableList.copyOf(arrivals))
                : Iterators.partition(arrivals, Mapper.ROWS_IN_CACHE);
        return step(parts, new LeftOutInputs(streamImport, mapper, carried), recall, unanswered);
    }

    private StreamWrite step(
            Iterator<List<DatedEvent>> parts, LeftOutInputs carry, StateAccess recall, Runnable unanswered)
            throws InterruptedException {
        ErasedKeys forgotten =
                recall.read(memory -> memory.forgotten(streamImport.entity().id()));
        EventBatch batch = new EventBatch(streamImport, keys, forgotten);
        while (parts.hasNext()) {
            add(parts.next(), batch, carry, forgotten, recall, unanswered);
        }
        return new StreamWrite(
                memory -> {
                    carry.write(memory);
                    if (mapper.hasRespelledIntegers()) {
                        memory.noteRespelledIntegers();
                    }
                    return batch.write(memory);
                },
                null);
    }

    @Override
    public void deleteAbsent(
            String topic, EventHeader mark, SnapshotWindow snapshot, StateStore memory, StagedOutput output) {
        output.truncations().add(mark.truncation(streamImport.id(), snapshot));
    }

    /** Maps more of the stored events whose earlier inputs a late event has changed. */
    @Override
    public Optional<StreamWrite> settle(StateAccess recall, Runnable unanswered) throws InterruptedException {
        LeftOutInputs carry = new LeftOutInputs(streamImport, mapper, carried);
        return recall.read(carry::resume)
                ? Optional.of(step(Iterators.singletonIterator(List.of()), carry, recall, unanswered))
                : Optional.empty();
    }

    private void add(
            List<DatedEvent> arrivals,
            EventBatch batch,
            LeftOutInputs carry,
            ErasedKeys forgotten,
            StateAccess recall,
            Runnable unanswered)
            throws InterruptedException {
        List<DatedEvent> stating =
                arrivals.stream().filter(arrival -> arrival.header().states()).toList();
        EventRows rows = rowsOf(stating);
        MappedRows mappedRows = mapper.map(rows, unanswered);

        List<DatedEvent> revisited = new ArrayList<>();
        Map<EventId, RowOutcome> completed = new HashMap<>();
        if (!carried.isEmpty()) {
            carry.note(stating, rows, mappedRows, forgotten);
            List<LeftOutInputs.Need> needs = recall.read(carry::needs);
            List<DatedEvent> lacking = eventsOf(needs, stating, recall);
            List<RowOutcome> results = mapper.map(
                            rowsOf(lacking),
                            (row, input) -> earlierInput(lacking.get(row), needs.get(row), input),
                            unanswered)
                    .outcomes();
            for (int i = 0; i < needs.size(); i++) {
                completed.put(lacking.get(i).header().eventId(), results.get(i));
                if (needs.get(i).stored()) {
                    revisited.add(lacking.get(i));
                    batch.revise(lacking.get(i), needs.get(i).event().key());
                }
            }
        }

        List<DatedEvent> all = new ArrayList<>(arrivals);
        all.addAll(revisited);
        Map<EventId, RowOutcome> earlierKeys = keys.earlier(all, unanswered);
        List<RowOutcome> mapped = mappedRows.outcomes();
        RetainedValues kept = new RetainedValues(streamImport, mapper);
        for (int i = 0; i < stating.size() && reprocessing; i++) {
            DatedEvent event = stating.get(i);
            kept.wantFor(
                    event,
                    keys.row(event),
                    completed.getOrDefault(event.header().eventId(), mapped.get(i)));
        }
        revisited.forEach(event -> kept.wantFor(
                event,
                keys.row(event),
                Objects.requireNonNull(completed.get(event.header().eventId()))));
        kept.restore(recall);

        Iterator<RowOutcome> nextMapped = mapped.iterator();
        for (DatedEvent arrival : arrivals) {
            EventId slot = arrival.header().eventId();
            if (arrival.header().states()) {
                batch.addRow(arrival, completed.getOrDefault(slot, nextMapped.next()), earlierKeys.get(slot));
            } else {
                batch.addOther(arrival, earlierKeys.get(slot));
            }
        }
        for (DatedEvent arrival : revisited) {
            EventId slot = arrival.header().eventId();
            batch.addRow(arrival, Objects.requireNonNull(completed.get(slot)), earlierKeys.get(slot));
        }
    }

    /**
     * A column that a capture left out had a value, so null would be wrong for it. Nor may a reprocess replace a result
     * by one that is computed without a column.
     */
    private @Nullable String earlierInput(DatedEvent event, LeftOutInputs.Need need, SourceInput input) {
        List<String> leftOut = LeftOutColumns.of(event.received().record());
        boolean unknown = !EventRows.has(event.after(), input)
                && ((reprocessing && !event.after().declaredColumns().isEmpty())
                        || input.column().names().stream()
                                .anyMatch(name -> !Names.matches(name, leftOut).isEmpty()));
        return unknown ? Values.UNSTATED : input.valueIn(need.earlier());
    }

    private EventRows rowsOf(List<DatedEvent> arrivals) {
        return new EventRows(arrivals.stream().map(keys::row).toList(), streamImport.source());
    }

    /** A stored event keeps the time that it had, whatever today's {@code time} column says. */
    private List<DatedEvent> eventsOf(List<LeftOutInputs.Need> needs, List<DatedEvent> arrived, StateAccess recall) {
        if (needs.isEmpty()) {
            return List.of();
        }
        Map<EventId, DatedEvent> bySlot = new HashMap<>();
        arrived.forEach(arrival -> bySlot.put(arrival.header().eventId(), arrival));
        Map<Integer, SourcePartition> lanes = recall.read(StateStore::lanes);
        List<DatedEvent> events = new ArrayList<>();
        for (LeftOutInputs.Need need : needs) {
            EventHeader mark = need.event().header();
            DatedEvent arrival = bySlot.get(mark.eventId());
            if (arrival == null) {
                ReceivedRecord delivery = new ReceivedRecord(
                        Objects.requireNonNull(lanes.get(mark.partitionId())),
                        mark.offset(),
                        RawRecord.fromBytes(Objects.requireNonNull(need.event().record())));
                arrival = decoder.of(delivery, mark);
            }
            events.add(arrival);
        }
        return events;
    }
}
