package dev.varve.loadservice.load;

import com.google.common.collect.Lists;
import dev.varve.fold.observation.StagedBatch;
import dev.varve.model.Entity;
import java.util.ArrayList;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** Finds an entity's batches that are staged and not yet loaded, through the import worker's views. */
final class PendingBatchStore {
    private final Handle handle;
    private final int entity;

    PendingBatchStore(Handle handle, int entity) {
        this.handle = handle;
        this.entity = entity;
    }

    /**
     * The batches of the next load: the one after {@code loaded} and, if that holds events, the batches of the same
     * stream that follow it, up to about {@code mostEvents}.
     */
    List<StagedBatch> next(long loaded, long mostEvents) {
        List<StagedBatch> batches = new ArrayList<>();
        long events = 0;
        for (StagedBatch batch : after(loaded)) {
            if (!batches.isEmpty()
                    && (batch.kind() != StagedBatch.Kind.EVENTS
                            || batch.job() != batches.get(0).job()
                            || events >= mostEvents)) {
                break;
            }
            batches.add(batch);
            events += batch.read();
        }
        return batches;
    }

    /** The job of the batch after that one; 0 if there is none, or that job has ended. */
    long openJobAfter(long loaded) {
        return handle.select("""
                        SELECT id FROM model.open_jobs WHERE id = (
                            SELECT job FROM stg.batches WHERE entity = ? AND number > ? ORDER BY number LIMIT 1)""", entity, loaded).mapTo(long.class).findOne().orElse(0L);
    }

    /** A rehearsal is a dry run that a job makes before a step that it could not take back. It has no load log. */
    boolean isRehearsal(StagedBatch batch) {
        return batch.dryRun()
                && handle.select(
                                "SELECT rehearsal FROM stg.batches WHERE entity = ? AND number = ?",
                                entity,
                                batch.number())
                        .mapTo(boolean.class)
                        .findOne()
                        .orElse(false);
    }

    /** The first batch with observations that those batches bring into the table; it may be older if events were held. */
    long firstWithObservations(List<StagedBatch> batches) {
        return handle.select(
                        """
                        SELECT min(coalesce(first_batch, number)) FROM stg.batches
                        WHERE entity = ? AND number BETWEEN ? AND ?""",
                        entity,
                        batches.get(0).number(),
                        batches.get(batches.size() - 1).number())
                .mapTo(long.class)
                .one();
    }

    /** Whether a batch that is yet to be loaded has deleted observations, since a key was erased from an input. */
    boolean hasInputErasure() {
        return handle.select("""
                        SELECT EXISTS (SELECT FROM stg.input_erasures JOIN cor.loaded_batches USING (entity)
                                       WHERE entity = ? AND batch > loaded_batch)""", entity).mapTo(boolean.class).one();
    }

    /** How many erasures of those entities have been loaded. Staging keeps their batches for good. */
    static long loadedErasures(Handle handle, List<Entity> entities) {
        return handle.createQuery("""
                        SELECT count(*) FROM stg.batches JOIN cor.loaded_batches USING (entity)
                        WHERE entity = ANY(:entities) AND kind = 'ERASURE' AND NOT dry_run AND number <= loaded_batch""")
                .bindArray("entities", Integer.class, Lists.transform(entities, Entity::id))
                .mapTo(long.class)
                .one();
    }

    private List<StagedBatch> after(long number) {
        return handle.select("""
                        SELECT number, job, kind, scope, dry_run, read, rejected, warnings, state_warnings FROM stg.batches
                        WHERE entity = ? AND number > ? ORDER BY number LIMIT 1000""", entity, number).mapTo(StagedBatch.class).list();
    }
}
