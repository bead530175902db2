package dev.varve.importworker.stream.read;

import dev.varve.fold.observation.StagedBatch;
import dev.varve.importworker.staging.BatchWriter;
import dev.varve.importworker.staging.Staging;
import dev.varve.importworker.staging.StagingDatabase;
import dev.varve.importworker.stream.state.StreamTable;
import dev.varve.model.Entity;
import dev.varve.model.Model;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;

/**
 * Keeps the events that are staged but can't be loaded, for a cause that is no single event's fault, such as a dropped
 * table. Their stream is stopped until a user resumes it or there is a later model.
 *
 * <p>The events are <em>held</em> meanwhile. Their observations stay, but their batches
 * leave the entity's queue, so that its other jobs can end. When the stream goes on, the events are <em>released</em>:
 * one batch has every key folded again.
 */
@Singleton
public record HeldEventStore(StagingDatabase database, Staging staging) {
    /** Held events whose stream runs again, or was removed: its observations still count. */
    private static final String RELEASABLE = """
            job NOT IN (SELECT job FROM stg.stream, stg.model WHERE stopped_version >= version)""";

    /** Stops the stream, and holds its events that are not loaded. The caller must hold the entity's lock. */
    public static void holdEvents(Handle transaction, Entity entity, long job, String reason) {
        transaction
                .createUpdate("""
                        WITH unloaded AS (
                            DELETE FROM stg.batch WHERE entity = :entity AND job = :job
                              AND number > (SELECT loaded_batch FROM cor.loaded_batches WHERE entity = :entity)
                            RETURNING *)
                        INSERT INTO stg.held_events AS held
                        SELECT :job, :entity, min(coalesce(first_batch, number)), sum(read), sum(rejected),
                               ARRAY(SELECT DISTINCT unnest(warnings) FROM unloaded)
                        FROM unloaded
                        ON CONFLICT (job) DO UPDATE SET read = held.read + excluded.read,
                            rejected = held.rejected + excluded.rejected, warnings = held.warnings || excluded.warnings""")
                .bind("entity", entity.id())
                .bind("job", job)
                .execute();
        StreamTable stream = StreamTable.ofJob(transaction, job);
        stream.setLastBatch(0); // `varve wait` must not wait for a batch that has left the queue
        stream.stopForFailure(reason);
    }

    /** Ends the stops that failures have given those of the entity's streams. */
    void resume(Entity entity, List<Integer> importIds) {
        database.jdbi()
                .useHandle(handle -> importIds.forEach(
                        importId -> StreamTable.of(handle, importId).resumeAfterFailure()));
        releaseHeldEvents(entity);
    }

    /** Releases the held events of all streams that are no longer stopped. */
    public void releaseHeldEvents(Model model) {
        database.jdbi()
                .withHandle(handle -> handle.select("SELECT DISTINCT entity FROM stg.held_events WHERE " + RELEASABLE)
                        .mapTo(int.class)
                        .list())
                .forEach(id -> model.entity(id).ifPresent(this::releaseHeldEvents));
    }

    private void releaseHeldEvents(Entity entity) {
        boolean more = true;
        while (more) {
            more = staging.append(entity, HeldEventStore::releaseOneStream);
        }
    }

    private static boolean releaseOneStream(BatchWriter batch) {
        Handle transaction = batch.transaction();
        int entity = batch.entity().id();
        var held = transaction
                .select("""
                        DELETE FROM stg.held_events
                        WHERE job = (SELECT min(job) FROM stg.held_events WHERE entity = ? AND %s)
                        RETURNING first_batch, job, read, rejected, warnings""".formatted(RELEASABLE), entity)
                .map((row, context) -> Map.entry(
                        row.getLong("first_batch"),
                        new BatchWriter.Summary(
                                row.getLong("job"),
                                StagedBatch.Kind.EVENTS,
                                false,
                                row.getLong("read"),
                                row.getLong("rejected"),
                                List.of((String[]) row.getArray("warnings").getArray()))))
                .findOne();
        held.ifPresent(events -> {
            batch.scope(StagedBatch.Scope.ALL);
            batch.finish(events.getValue());
            transaction.execute(
                    "UPDATE stg.batch SET first_batch = ? WHERE entity = ? AND number = ?",
                    events.getKey(),
                    entity,
                    batch.number());
            // An erasure from an input that was among them reaches the table only with this batch.
            transaction.execute(
                    "UPDATE stg.entity SET last_input_erasure = ? WHERE id = ? AND last_input_erasure >= ?",
                    batch.number(),
                    entity,
                    events.getKey());
            StreamTable.ofJob(transaction, events.getValue().job()).setLastBatch(batch.number());
        });
        return held.isPresent();
    }
}
