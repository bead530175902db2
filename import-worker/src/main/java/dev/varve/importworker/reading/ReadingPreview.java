package dev.varve.importworker.reading;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import dev.varve.fold.memory.MemoryBudget;
import dev.varve.fold.observation.RowCodec;
import dev.varve.fold.observation.RowLayout;
import dev.varve.importworker.job.WorkProgress;
import dev.varve.importworker.preview.PreviewBuilder;
import dev.varve.importworker.preview.PreviewLimits;
import dev.varve.importworker.preview.RunnablePart;
import dev.varve.mapping.MappedRows;
import dev.varve.mapping.Mapper;
import dev.varve.mapping.evaluation.Evaluator;
import dev.varve.mapping.outcome.RowOutcome;
import dev.varve.mapping.reading.InputRows;
import dev.varve.mapping.reading.JoinedVersions;
import dev.varve.mapping.reading.KeySpan;
import dev.varve.mapping.reading.KeySpans;
import dev.varve.mapping.reading.ReadingImport;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Model;
import dev.varve.model.value.Times;
import dev.varve.protocol.message.ImportPreview;
import dev.varve.protocol.message.Query;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jdbi.v3.core.Jdbi;

/** Joins and maps the first keys of a reading import's inputs as its stream would, and stages nothing. It serves one preview. */
final class ReadingPreview {
    private final Jdbi jdbi;
    private final Evaluator evaluator;
    private final Model model;
    private final Entity entity;
    private final Import draft;
    private final PreviewBuilder preview;

    /** A mapped row that gives a key. */
    private record KeyedRow(KeySpan span, RowOutcome outcome) {}

    ReadingPreview(Jdbi jdbi, Evaluator evaluator, Model model, Query.PreviewReading query) {
        this.jdbi = jdbi;
        this.evaluator = evaluator;
        this.model = model;
        this.entity = query.entity();
        this.draft = query.anImport();
        this.preview = new PreviewBuilder(entity);
    }

    ImportPreview run(WorkProgress work) throws InterruptedException {
        draft.sideNames().forEach(slug -> preview.addInput(input(slug)));
        if (!preview.isReadable(0)) {
            return preview.build(false);
        }
        RunnablePart part = RunnablePart.of(entity, draft, preview::isReadable);
        part = part.without(preview.findMissing(part, use -> use.isFoundIn(preview::columns), "has no property"));
        ReadingImport reading = new ReadingImport(model, entity, part.anImport());
        JoinedSample sample =
                InputSampleStore.read(jdbi, model, reading.inputs(), store -> JoinedSample.of(store, model, reading));
        sample.reaches().forEach(reach -> preview.addReach(reach.rows(), reach.whole(), reach.partnerless()));

        work.progress("mapping", null, null);
        InputRows rows = sample.rows();
        Mapper mapper = new Mapper(entity, part.anImport(), evaluator);
        MappedRows mapped = mapper.map(rows, work::waitsForExpressions);
        preview.addValues(
                mapper, rows, mapped, row -> place(reading, rows.rows().get(row)), work);
        addRows(rows, mapped);
        return preview.build(part.whole());
    }

    private ImportPreview.Input input(String slug) {
        if (slug.isEmpty()) {
            return ImportPreview.Input.ABSENT;
        }
        return model.entity(slug)
                .map(input -> new ImportPreview.Input(
                        slug,
                        InputSampleStore.read(
                                jdbi,
                                model,
                                List.of(input),
                                store -> store.presentRows(input, PreviewLimits.SHOWN_ROWS)),
                        null))
                .orElseGet(() -> new ImportPreview.Input(slug, null, "The entity " + slug + " has been deleted."));
    }

    /** The rows that load come first, key by key, and then those that don't. */
    private void addRows(InputRows rows, MappedRows mapped) {
        ReadingImport reading = rows.reading();
        RowCodec codec = new RowCodec(new RowLayout(entity));
        ListMultimap<String, KeyedRow> byKey = LinkedListMultimap.create();
        for (int i = 0; i < rows.size(); i++) {
            RowOutcome outcome = mapped.outcome(i, null);
            KeySpan span = RootMapping.spanOf(rows.rows().get(i), outcome, codec);
            if (span != null) {
                byKey.put(Objects.requireNonNull(outcome.key()), new KeyedRow(span, outcome));
            }
        }
        byKey.asMap().values().forEach(ofKey -> addKey(reading, ofKey));
        for (int i = 0; i < rows.size(); i++) {
            RowOutcome outcome = mapped.outcome(i, null);
            if (!(outcome instanceof RowOutcome.Accepted)) {
                preview.addOutcome(place(reading, rows.rows().get(i)), outcome);
            }
        }
    }

    /** Adds a row for each span of time in which the key keeps its values. */
    private void addKey(ReadingImport reading, Collection<KeyedRow> rows) {
        KeySpans spans = new KeySpans(MemoryBudget.forPart(Long.MAX_VALUE));
        Map<ByteBuffer, KeyedRow> byValues = new HashMap<>();
        rows.stream()
                .sorted(Comparator.comparingLong((KeyedRow row) -> row.span().from())
                        .thenComparingLong(row -> row.span().firstObserved()))
                .forEach(row -> {
                    spans.add(row.span());
                    byte[] values = row.span().values();
                    if (values != null) {
                        byValues.putIfAbsent(ByteBuffer.wrap(values), row);
                    }
                });
        List<KeySpans.Change> changes = spans.changes();
        for (int i = 0; i < changes.size(); i++) {
            byte[] values = changes.get(i).values();
            if (values != null) {
                KeyedRow row = Objects.requireNonNull(byValues.get(ByteBuffer.wrap(values)));
                long to = i + 1 < changes.size() ? changes.get(i + 1).time() : Times.END;
                preview.addOutcome(
                        reading.position(row.span().root())
                                + RootMapping.during(changes.get(i).time(), to),
                        row.outcome());
            }
        }
        spans.conflict()
                .ifPresent(conflict -> preview.addRow(
                        reading.position(conflict.one()),
                        ImportPreview.Fate.REJECTED,
                        DifferenceWriter.reason(reading, conflict),
                        null));
    }

    private static String place(ReadingImport reading, JoinedVersions row) {
        return reading.position(row.root()) + RootMapping.during(row);
    }
}
