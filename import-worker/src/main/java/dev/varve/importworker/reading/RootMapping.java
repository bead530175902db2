package dev.varve.importworker.reading;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import dev.varve.fold.memory.MemoryBudget;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.RowCodec;
import dev.varve.fold.observation.RowLayout;
import dev.varve.mapping.MappedRows;
import dev.varve.mapping.Mapper;
import dev.varve.mapping.evaluation.Evaluator;
import dev.varve.mapping.outcome.RejectedRow;
import dev.varve.mapping.outcome.RowOutcome;
import dev.varve.mapping.outcome.RowProvenance;
import dev.varve.mapping.outcome.StagedOutput;
import dev.varve.mapping.reading.InputKey;
import dev.varve.mapping.reading.InputRows;
import dev.varve.mapping.reading.Inputs;
import dev.varve.mapping.reading.JoinedVersions;
import dev.varve.mapping.reading.KeySpan;
import dev.varve.mapping.reading.ReadingImport;
import dev.varve.mapping.reading.VersionJoin;
import dev.varve.model.json.Json;
import dev.varve.model.value.Times;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import org.jdbi.v3.core.result.ResultIterator;
import org.jspecify.annotations.Nullable;

/** Joins and maps the rows of roots, some thousands at a time, and keeps their spans, rejects and rule errors. */
final class RootMapping implements AutoCloseable {
    private final ReadingImport reading;
    private final Inputs inputs;
    private final Mapper mapper;
    private final RowCodec codec;
    private final KeySpanStore spans;
    private final ReadingFaultStore faults;
    private final int rowsAtATime;
    private final Runnable unanswered;

    /** The rows whose expressions are evaluated while the next ones are read. */
    private @Nullable UnderWay underWay;

    private record UnderWay(InputRows rows, Mapper.Pending mapping) {}

    /** A row breaks a {@code fail} rule, so nothing is staged. */
    static final class RuleBroken extends RuntimeException {
        private static final long serialVersionUID = 1L;

        RuleBroken(String message) {
            super(message, null, false, false);
        }
    }

    RootMapping(
            ReadingImport reading,
            Inputs inputs,
            Evaluator evaluator,
            KeySpanStore spans,
            ReadingFaultStore faults,
            int rowsAtATime,
            Runnable unanswered) {
        this.reading = reading;
        this.inputs = inputs;
        this.mapper = new Mapper(reading.entity(), reading.definition(), evaluator);
        this.codec = new RowCodec(new RowLayout(reading.entity()));
        this.spans = spans;
        this.faults = faults;
        this.rowsAtATime = rowsAtATime;
        this.unanswered = unanswered;
    }

    /** Takes a query that gives {@code side} and {@code key}. */
    void map(String roots) {
        try (ResultIterator<InputKey> all = spans.roots(roots)) {
            Iterators.partition(all, rowsAtATime).forEachRemaining(some -> {
                faults.replace(Lists.transform(some, reading::position));
                MemoryBudget.inParts(some, root -> reading.position(root) + " and its partners", this::map);
            });
        }
        finishUnderWay();
    }

    @Override
    public void close() {
        if (underWay != null) {
            underWay.mapping().close();
        }
    }

    private void map(List<InputKey> roots, MemoryBudget budget) {
        for (List<JoinedVersions> some :
                Lists.partition(VersionJoin.rowsOf(roots, reading, inputs, budget), rowsAtATime)) {
            finishUnderWay();
            InputRows rows = new InputRows(reading, some);
            underWay = new UnderWay(rows, mapper.begin(rows));
        }
    }

    private void finishUnderWay() {
        UnderWay last = underWay;
        underWay = null;
        if (last != null) {
            try (Mapper.Pending mapping = last.mapping()) {
                keep(last.rows(), mapping.finish(unanswered));
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new CancellationException("the worker stops");
            }
        }
    }

    private void keep(InputRows rows, MappedRows mapped) {
        List<KeySpanStore.Row> given = new ArrayList<>(rows.size());
        StagedOutput faulty = new StagedOutput();
        for (int i = 0; i < rows.size(); i++) {
            JoinedVersions row = rows.rows().get(i);
            RowOutcome outcome = mapped.outcome(i, null);
            if (outcome instanceof RowOutcome.Fatal fatal) {
                throw new RuleBroken("%s%s %s. Correct that row or change the rule."
                        .formatted(reading.position(row.root()), during(row), fatal.rejection()));
            }
            if (outcome.rejection() != null || outcome.ruleError() != null) {
                faulty.addFaults(outcome, new Provenance(rows, i));
            }
            String key = outcome.key();
            KeySpan span = spanOf(row, outcome, codec);
            if (key != null && span != null) {
                given.add(new KeySpanStore.Row(key, span));
            }
        }
        spans.add(given);
        faults.add(faulty);
    }

    /** What the row gives the key of its outcome; null if it has no key or is filtered out. */
    static @Nullable KeySpan spanOf(JoinedVersions row, RowOutcome outcome, RowCodec codec) {
        if (outcome.key() == null || outcome instanceof RowOutcome.Filtered) {
            return null;
        }
        byte[] values = outcome instanceof RowOutcome.Accepted accepted ? codec.encode(accepted.values()) : null;
        return new KeySpan(row.root(), row.from(), row.to(), row.firstObserved(), values);
    }

    /** A span for a message, with a space before it; empty if it covers all times. */
    static String during(long from, long to) {
        return (from == Times.BEGIN ? "" : " from " + Times.text(from))
                + (to == Times.END ? "" : " until " + Times.text(to));
    }

    static String during(JoinedVersions row) {
        return during(row.from(), row.to());
    }

    private record Provenance(InputRows rows, int index) implements RowProvenance {
        @Override
        public long time() {
            return rows.rows().get(index).from();
        }

        @Override
        public String position() {
            return rows.reading().position(rows.rows().get(index).root());
        }

        @Override
        public Observation observation(RowOutcome.Accepted row) {
            throw new IllegalStateException("only all spans of a key together give its observations");
        }

        @Override
        public RejectedRow reject(@Nullable String key, String reason) {
            String span = during(rows.rows().get(index)).strip();
            Map<String, @Nullable String> cells = rows.cells(index);
            return ReadingFaultStore.reject(
                            rows.reading(),
                            key,
                            time(),
                            position(),
                            span.isEmpty() ? reason : span + ": " + reason,
                            Json.write(cells))
                    .withCells(cells);
        }
    }
}
