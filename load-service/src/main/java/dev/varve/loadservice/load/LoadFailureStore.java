package dev.varve.loadservice.load;

import dev.varve.model.json.Json;
import dev.varve.platform.staging.LoadFailure;
import dev.varve.platform.staging.StagingReader;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** Stores a {@link LoadFailure}, and has what it takes to find its cause. The transaction holds the entity's lock. */
public final class LoadFailureStore {
    private final Handle handle;

    public LoadFailureStore(Handle handle) {
        this.handle = handle;
    }

    /** Whether the entity has a failure that no import worker has answered yet. One that is answered is removed. */
    public boolean unanswered(int entity) {
        boolean exists = handle.select("SELECT EXISTS (SELECT FROM cor.load_failure WHERE entity = ?)", entity)
                .mapTo(boolean.class)
                .one();
        return exists && handle.execute("""
                        DELETE FROM cor.load_failure
                        WHERE entity = ? AND (entity, id) IN (SELECT entity, id FROM stg.answered_failures)""", entity) == 0;
    }

    public void add(LoadFailure failure) {
        handle.execute(
                "INSERT INTO cor.load_failure VALUES (?, ?, ?)", failure.entity(), failure.id(), Json.write(failure));
    }

    /** The first batch with observations that the load of those batches brings into the table. */
    public long firstBatch(int entity, long first, long last) {
        return handle.select("""
                        SELECT min(coalesce(first_batch, number)) FROM stg.batches
                        WHERE entity = ? AND number BETWEEN ? AND ?""", entity, first, last).mapTo(long.class).one();
    }

    /** The events that those batches have staged for the key, oldest first. */
    public List<StagingReader.EventPlace> events(int entity, String key, long first, long last) {
        return handle.select("""
                        SELECT lane, "offset" FROM stg.observations_%d
                        WHERE key = ? AND lane <> 0 AND batch BETWEEN ? AND ?
                        GROUP BY lane, "offset" ORDER BY min(micros), "offset\"""".formatted(entity), key, first, last)
                .map((row, context) -> new StagingReader.EventPlace(row.getInt(1), row.getLong(2)))
                .list();
    }

    /** What the work throws, if anything. Its writes are then taken back, and the transaction can go on. */
    public Optional<RuntimeException> of(Runnable work) {
        handle.execute("SAVEPOINT trial");
        try {
            work.run();
            handle.execute("RELEASE trial");
            return Optional.empty();
        } catch (RuntimeException e) {
            handle.execute("ROLLBACK TO trial; RELEASE trial");
            return Optional.of(e);
        }
    }
}
