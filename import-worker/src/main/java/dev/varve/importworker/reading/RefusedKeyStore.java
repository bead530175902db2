package dev.varve.importworker.reading;

import com.google.common.collect.Maps;
import dev.varve.fold.observation.Observation;
import dev.varve.importworker.staging.BatchWriter;
import dev.varve.importworker.staging.RejectStore;
import dev.varve.importworker.stream.state.StreamTable;
import dev.varve.mapping.outcome.StagedOutput;
import dev.varve.mapping.reading.ReadingImport;
import dev.varve.model.error.Remedy;
import dev.varve.model.value.BadValue;
import dev.varve.platform.staging.LoadFailure;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jdbi.v3.core.Handle;

/**
 * Takes the keys whose rows PostgreSQL has refused out of a reading import's batches that wait for their load, so that
 * the other keys can be loaded.
 *
 * <p>Such a key loses all that waits for it, not just the refused observations, so it keeps the history that it had. It
 * gets a reject. The next catch-up that concerns the key compares it with staging, and so stages all of that again.
 *
 * @param locked holds the entity's lock; it adds no batch
 */
public record RefusedKeyStore(BatchWriter locked, ReadingImport reading) {
    public void reject(LoadFailure failure) {
        Handle transaction = locked.transaction();
        Map<String, LoadFailure.Event> firstByKey = new LinkedHashMap<>();
        failure.events().forEach(event -> firstByKey.putIfAbsent(event.key(), event));
        Set<String> unstaged = unstage(firstByKey.keySet(), failure.firstBatch());
        boolean mayQuoteErased = hasErasedSince(failure.lastBatch());
        StagedOutput output = new StagedOutput();
        for (LoadFailure.Event event :
                Maps.filterKeys(firstByKey, unstaged::contains).values()) {
            String position = reading.positionOfOwn(event.key());
            String cause = mayQuoteErased ? "its message is hidden after a forget" : event.reason();
            String reason = "PostgreSQL refuses the rows of the key %s, which keeps its earlier history until %s: %s"
                    .formatted(
                            BadValue.quote(event.key()),
                            Remedy.RETRY.of(reading.entity().slug()) + " or a change of its inputs",
                            cause);
            RejectStore.of(transaction, failure.entity())
                    .removeReject(new StagedOutput.Place(Observation.READING_PARTITION, position));
            output.rejects().add(ReadingFaultStore.reject(reading, event.key(), event.offset(), position, reason, ""));
        }
        int rejected = locked.write(failure.job(), output).rejects().size();
        transaction.execute(
                "UPDATE stg.batch SET rejected = rejected + ? WHERE entity = ? AND number = ?",
                rejected,
                failure.entity(),
                failure.lastBatch());
        // A catch-up that is under way may not know that there are rejects to replace.
        StreamTable.of(transaction, reading.id()).raiseRevision();
    }

    /** Later batches go too, since they hold only differences from the refused ones. Returns the keys that had any rows. */
    private Set<String> unstage(Set<String> keys, long firstBatch) {
        return locked.transaction()
                .createQuery(
                        "DELETE FROM %s WHERE key = ANY(:keys) AND import_id = :import AND batch >= :first RETURNING key"
                                .formatted(locked.observations()))
                .bindArray("keys", String.class, keys)
                .bind("import", reading.id())
                .bind("first", firstBatch)
                .mapTo(String.class)
                .set();
    }

    private boolean hasErasedSince(long batch) {
        return locked.transaction()
                .select(
                        "SELECT last_input_erasure > ? FROM stg.entity WHERE id = ?",
                        batch,
                        reading.entity().id())
                .mapTo(boolean.class)
                .one();
    }
}
