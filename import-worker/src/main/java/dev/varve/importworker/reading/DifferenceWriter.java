package dev.varve.importworker.reading;

import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import dev.varve.fold.memory.MemoryBudget;
import dev.varve.fold.observation.Observation;
import dev.varve.importworker.spool.Digester;
import dev.varve.importworker.staging.BatchWriter;
import dev.varve.mapping.outcome.RejectedRow;
import dev.varve.mapping.outcome.StagedOutput;
import dev.varve.mapping.reading.KeySpan;
import dev.varve.mapping.reading.KeySpans;
import dev.varve.mapping.reading.ReadingImport;
import dev.varve.model.value.Times;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jdbi.v3.core.result.ResultIterator;
import org.jspecify.annotations.Nullable;

/** Stages how the spans of the affected keys differ from what a reading import has staged for them before. */
final class DifferenceWriter {
    private static final long MOST_BYTES = 16 << 20;
    private static final UUID DELETED = new UUID(0, 0);

    private final ReadingImport reading;
    private final BatchWriter batch;
    private final ReadingFaultStore faults;
    private final int keysAtATime;
    private final Digester digester = new Digester();

    /** The keys that are still to be compared. */
    private final Map<String, List<KeySpans.Change>> wanted = new LinkedHashMap<>();

    private StagedOutput conflicts = new StagedOutput();
    private long wantedBytes;
    private long written;

    DifferenceWriter(ReadingImport reading, BatchWriter batch, ReadingFaultStore faults, int keysAtATime) {
        this.reading = reading;
        this.batch = batch;
        this.faults = faults;
        this.keysAtATime = keysAtATime;
    }

    /** Returns the number of observations that it has staged. */
    long write(KeySpanStore spans) {
        try (ResultIterator<KeySpanStore.Row> all = spans.ofAffectedKeys()) {
            PeekingIterator<KeySpanStore.Row> rows = Iterators.peekingIterator(all);
            while (rows.hasNext()) {
                readKey(rows);
                if (wanted.size() >= keysAtATime || wantedBytes >= MOST_BYTES) {
                    flush();
                }
            }
        }
        flush();
        return written;
    }

    private void readKey(PeekingIterator<KeySpanStore.Row> rows) {
        String key = Objects.requireNonNull(rows.peek()).key();
        try (MemoryBudget budget = MemoryBudget.forKey(reading.entity(), key)) {
            KeySpans spans = new KeySpans(budget);
            while (rows.hasNext() && Objects.requireNonNull(rows.peek()).key().equals(key)) {
                KeySpan span = Objects.requireNonNull(rows.next()).span();
                if (span != null) {
                    spans.add(span);
                    wantedBytes += span.values() == null ? 0 : span.values().length;
                }
            }
            wanted.put(key, spans.changes());
            spans.conflict().ifPresent(conflict -> conflicts.rejects().add(reject(key, conflict)));
        }
    }

    private void flush() {
        if (wanted.isEmpty()) {
            return;
        }
        Map<String, Map<Long, UUID>> standing = batch.number() == 1
                ? Map.of()
                : new ReadObservationStore(batch.transaction(), reading).standing(wanted.keySet());
        StagedOutput output = new StagedOutput();
        wanted.forEach((key, changes) -> {
            Map<Long, UUID> before = Objects.requireNonNullElseGet(standing.get(key), HashMap::new);
            for (KeySpans.Change change : changes) {
                byte[] values = change.values();
                UUID digest = values == null ? DELETED : digester.of(values);
                if (!digest.equals(before.remove(change.time()))) {
                    Observation.Kind kind = values == null ? Observation.Kind.DELETED : Observation.Kind.STATED;
                    output.observations().add(observation(key, change.time(), kind, digest, values));
                }
            }
            before.keySet()
                    .forEach(time ->
                            output.observations().add(observation(key, time, Observation.Kind.ABSENT, null, null)));
        });
        written += batch.write(0, output).observations().size();
        faults.replace(wanted.keySet().stream().map(reading::positionOfOwn).toList());
        faults.add(conflicts);
        conflicts = new StagedOutput();
        wanted.clear();
        wantedBytes = 0;
    }

    private Observation observation(
            String key, long time, Observation.Kind kind, @Nullable UUID digest, byte @Nullable [] values) {
        return new Observation(
                key,
                0,
                reading.id(),
                kind,
                time,
                Observation.READING_PARTITION,
                time,
                null,
                false,
                digest,
                values,
                null,
                0);
    }

    private RejectedRow reject(String key, KeySpans.Conflict conflict) {
        return ReadingFaultStore.reject(
                reading, key, conflict.from(), reading.positionOfOwn(key), reason(reading, conflict), "");
    }

    static String reason(ReadingImport reading, KeySpans.Conflict conflict) {
        String rows = conflict.one().equals(conflict.other())
                ? "several partners of " + reading.position(conflict.one())
                : reading.position(conflict.one()) + " and " + reading.position(conflict.other());
        return (conflict.from() == Times.BEGIN ? "" : "from " + Times.text(conflict.from()) + ": ") + rows
                + " give this key different values. Add a property to the key that tells them apart, or filter the import so that one is left";
    }
}
