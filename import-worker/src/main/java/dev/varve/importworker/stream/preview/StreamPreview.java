package dev.varve.importworker.stream.preview;

import com.google.common.collect.Maps;
import dev.varve.events.EventRow;
import dev.varve.events.EventRows;
import dev.varve.importworker.capture.columns.SourceColumns;
import dev.varve.importworker.job.WorkProgress;
import dev.varve.importworker.preview.PreviewBuilder;
import dev.varve.importworker.preview.PreviewLimits;
import dev.varve.importworker.preview.RunnablePart;
import dev.varve.importworker.stream.event.DatedEvent;
import dev.varve.importworker.stream.event.DatedEventReader;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.intake.EventKeys;
import dev.varve.importworker.stream.intake.IntakeContext;
import dev.varve.importworker.stream.intake.IntakeLimits;
import dev.varve.importworker.stream.join.PresentJoin;
import dev.varve.importworker.stream.join.PresentJoin.PresentRow;
import dev.varve.importworker.stream.pipeline.PipelineFactory;
import dev.varve.importworker.stream.preview.SideSampler.SideSample;
import dev.varve.importworker.stream.registry.RegistryUnavailable;
import dev.varve.importworker.stream.spelling.SourceSpelling;
import dev.varve.importworker.stream.state.EventId;
import dev.varve.importworker.stream.state.StateAccess;
import dev.varve.mapping.MappedRows;
import dev.varve.mapping.Mapper;
import dev.varve.mapping.outcome.ErasedKeys;
import dev.varve.mapping.outcome.RowOutcome;
import dev.varve.mapping.row.SourceInput;
import dev.varve.mapping.row.SourceRows;
import dev.varve.model.ColumnUse;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Mapping;
import dev.varve.model.NestedValue;
import dev.varve.model.error.Refusal;
import dev.varve.model.value.ValueText;
import dev.varve.protocol.message.ImportPreview;
import dev.varve.protocol.message.ImportPreview.Fate;
import dev.varve.protocol.message.Query;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Joins and maps some events of an import's sides as its stream would. It serves one preview. */
final class StreamPreview {
    private static final int PARTNER_ROWS = 25_000;

    private final PipelineFactory pipelines;
    private final SideSampler sampler;
    private final SourceColumns sourceColumns;
    private final StateAccess state;
    private final WorkProgress work;
    private final Query.PreviewStream query;
    private final PreviewBuilder preview;

    /** By topic, so that a self-join has each event once. */
    private final Map<String, SideSample> samples = new LinkedHashMap<>();

    /** {@code state} is read only for the keys that were erased. */
    StreamPreview(
            PipelineFactory pipelines,
            SideSampler sampler,
            SourceColumns sourceColumns,
            StateAccess state,
            WorkProgress work,
            Query.PreviewStream query) {
        this.pipelines = pipelines;
        this.sampler = sampler;
        this.sourceColumns = sourceColumns;
        this.state = state;
        this.work = work;
        this.query = query;
        this.preview = new PreviewBuilder(query.entity());
    }

    ImportPreview run() throws InterruptedException {
        IntakeContext draft = context(query.anImport());
        readInputs(draft);
        if (!preview.isReadable(0)) {
            return preview.build(false);
        }
        RunnablePart part = RunnablePart.of(query.entity(), query.anImport(), preview::isReadable);
        StreamImport sampled = draft.streamImport();
        if (sampled.captured()) {
            part = part.without(preview.findMissing(
                    part, use -> use.reachesInto(side -> sample(sampled, side).columns()), "has no column"));
        }
        if (!preview.columns(0).isEmpty()) {
            // Other events may have the column, and the stream runs without it.
            preview.findMissing(
                    part,
                    use -> use.candidates().stream().anyMatch(column -> isIn(sample(sampled, column.side()), column)),
                    sampled.captured() ? "has no sampled row with the column" : "has no recent event with the column");
        }
        IntakeContext context = context(part.anImport());
        warnOfApproximations(context.streamImport());
        work.progress("mapping", null, null);
        if (context.streamImport().joined()) {
            join(context);
        } else {
            mapEvents(context);
        }
        return preview.build(part.whole());
    }

    private void readInputs(IntakeContext context) throws InterruptedException {
        StreamImport streamImport = context.streamImport();
        DatedEventReader reader = new DatedEventReader(streamImport, pipelines.secrets(), spelling(context)::forBatch);
        List<String> topics = streamImport.topics();
        for (int side = 0; side < topics.size(); side++) {
            String name = streamImport.definition().sideNames().get(side);
            String topic = topics.get(side);
            try {
                if (!name.isEmpty() && !samples.containsKey(topic)) {
                    int most = topics.lastIndexOf(topic) > 0 ? PARTNER_ROWS : PreviewLimits.PRIMARY_ROWS;
                    SideSample read = sampler.read(streamImport, side, most, reader);
                    read.warnings().forEach(preview::warn);
                    samples.put(topic, read);
                }
                SideSample sample = samples.get(topic);
                preview.addInput(
                        sample == null
                                ? ImportPreview.Input.ABSENT
                                : new ImportPreview.Input(name, firstRows(sample), null));
            } catch (Refusal | RegistryUnavailable e) {
                preview.addInput(new ImportPreview.Input(name, null, e.getMessage()));
            }
        }
    }

    private static boolean isIn(SideSample sample, ColumnUse.Candidate candidate) {
        Mapping.Column column = Mapping.Column.named(candidate.name());
        return candidate.reachesInto(sample.columns())
                && !NestedValue.isUnknown(sample.events().stream()
                        .map(event -> event.after().member(column))
                        .filter(Objects::nonNull)
                        .collect(Collectors.toSet()));
    }

    private static Query.Sample firstRows(SideSample sample) {
        return Query.Sample.withNested(
                sample.columns(),
                sample.events().stream()
                        .map(DatedEvent::after)
                        .filter(row -> !row.isEmpty())
                        .limit(PreviewLimits.SHOWN_ROWS)
                        .map(EventRow::texts)
                        .toList());
    }

    private void warnOfApproximations(StreamImport streamImport) {
        List<String> read = streamImport.columnUses().stream()
                .filter(use ->
                        use.reachesInto(side -> sample(streamImport, side).approximated()))
                .map(ColumnUse::quotedNames)
                .distinct()
                .toList();
        if (!read.isEmpty()) {
            preview.warn("The preview has " + String.join(", ", read)
                    + " as the database prints that type. The stream may spell those values otherwise.");
        }
    }

    /** Without joins, each event that states a row is one of the result. */
    private void mapEvents(IntakeContext context) throws InterruptedException {
        SideSample sample = sample(context.streamImport(), 0);
        List<DatedEvent> events =
                sample.events().stream().limit(PreviewLimits.PRIMARY_ROWS).toList();
        preview.addReach(
                events.size(),
                sample.whole() && events.size() == sample.events().size(),
                0);
        List<DatedEvent> stating =
                events.stream().filter(event -> event.header().states()).toList();
        EventKeys keys = new EventKeys(context);
        addRows(
                context,
                stating.stream()
                        .map(event -> new PresentRow(event.eventId(), event.time(), event::outcome))
                        .toList(),
                new EventRows(
                        stating.stream().map(keys::row).toList(),
                        context.streamImport().source()));
        events.stream()
                .filter(event -> !event.header().states() && event.error() != null)
                .forEach(event -> preview.addRow(sampler.place(event.received()), Fate.REJECTED, event.error(), null));
    }

    private void join(IntakeContext context) throws InterruptedException {
        StreamImport streamImport = context.streamImport();
        List<String> topics = streamImport.topics();
        PresentJoin join = new PresentJoin(streamImport, spelling(context), context.mapper());
        Map<String, String> rejects = new LinkedHashMap<>();
        for (String topic : new LinkedHashSet<>(topics)) {
            int side = topics.indexOf(topic);
            for (DatedEvent event : sample(streamImport, side).events()) {
                String reason = join.add(event);
                if (reason != null) {
                    String of = side == 0
                            ? ""
                            : streamImport.definition().sideNames().get(side) + ", ";
                    rejects.put(of + sampler.place(event.received()), reason);
                }
            }
        }
        PresentJoin.Joined joined = join.join(
                PreviewLimits.PRIMARY_ROWS, side -> sample(streamImport, side).whole(), pipelines.spool());
        for (int side = 0; side < topics.size(); side++) {
            SideSample sample = sample(streamImport, side);
            int events = sample.events().size();
            int used = side == 0 ? Math.min(events, PreviewLimits.PRIMARY_ROWS) : events;
            preview.addReach(used, sample.whole() && used == events, join.partnerless(side));
        }
        addRows(context, joined.rows(), joined.source());
        rejects.forEach((place, reason) -> preview.addRow(place, Fate.REJECTED, reason, null));
    }

    private void addRows(IntakeContext context, List<PresentRow> rows, SourceRows source) throws InterruptedException {
        // A preview knows no earlier events. The filter takes a column that is left out for null, as in a row's first.
        List<SourceInput> filterInputs = context.mapper().filterInputs();
        MappedRows mapped = context.streamImport().joined()
                ? context.mapper().map(source, (row, input) -> null, context.unanswered())
                : context.mapper()
                        .map(
                                source,
                                (row, input) -> filterInputs.contains(input) ? null : ValueText.UNSTATED,
                                context.unanswered());
        Map<EventId, DatedEvent> events =
                Maps.uniqueIndex(sample(context.streamImport(), 0).events(), DatedEvent::eventId);
        ErasedKeys erased = context.erasedKeys();
        @Nullable String[] places = new String[rows.size()];
        for (int index = 0; index < places.length; index++) {
            PresentRow row = rows.get(index);
            RowOutcome outcome = row.outcome().apply(mapped.outcome(index, null));
            if (!erased.covers(outcome.key(), row.time())) {
                String place = sampler.place(
                        Objects.requireNonNull(events.get(row.event())).received());
                preview.addOutcome(place, outcome);
                // A row with several partners is mapped as if it had none, so its values would mislead.
                boolean defective = !Objects.equals(
                        outcome.rejection(), mapped.outcome(index, null).rejection());
                places[index] = defective ? null : place;
            }
        }
        preview.addValues(context.mapper(), source, mapped, row -> places[row], work);
    }

    private SideSample sample(StreamImport streamImport, int side) {
        return Objects.requireNonNull(samples.get(streamImport.topics().get(side)));
    }

    private IntakeContext context(Import anImport) {
        Entity entity = query.entity();
        return new IntakeContext(
                StreamImport.of(entity, anImport, query.source()).findFirst().orElseThrow(),
                new Mapper(entity, anImport, pipelines.expressions()),
                state,
                work::waitsForExpressions,
                IntakeLimits.DEFAULT);
    }

    private SourceSpelling spelling(IntakeContext context) {
        return new SourceSpelling(
                context.streamImport(), context.mapper(), sourceColumns, pipelines.formerSpellings(), false);
    }
}
