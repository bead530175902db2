package dev.varve.importworker.correction;

import com.google.common.collect.Lists;
import dev.varve.fold.observation.StagedBatch;
import dev.varve.model.Entity;
import dev.varve.model.json.Json;
import dev.varve.platform.erasure.KeyQuoteStore;
import dev.varve.platform.staging.LoadFailure;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.mapper.reflect.ConstructorMapper;

/** Reads the load service's failures and the batches that they name, and records which failures are answered. */
record FailedBatchStore(Handle handle) {
    /** {@code undo} tells the batch of an undo from that of a retry or reprocess, which is of the same kind. {@code laterStep} says
     * that its job has loaded a batch before, as a resync does. */
    record FailedBatch(StagedBatch.Kind kind, boolean dryRun, boolean rehearsal, boolean undo, boolean laterStep) {}

    /** There are none until a load service has started and created its view. */
    List<LoadFailure> unanswered() {
        String viewExists = "SELECT has_table_privilege(to_regclass('cor.load_failures'), 'SELECT') IS TRUE";
        if (!handle.select(viewExists).mapTo(boolean.class).one()) {
            return List.of();
        }
        return handle.select("""
                        SELECT document FROM cor.load_failures f JOIN stg.entity e ON e.id = f.entity
                        WHERE f.id IS DISTINCT FROM e.answered_failure""")
                .mapTo(String.class)
                .map(document -> Json.read(document, LoadFailure.class))
                .list();
    }

    /**
     * The failure as it is stored now, or nothing if it has been answered. It quotes no erased key of those entities: the
     * load of an erasure takes the key out of the stored failure, and until then this does.
     */
    Optional<LoadFailure> unanswered(UUID id, List<Entity> withDescendants) {
        // These are read first, so that an erasure which is loaded meanwhile is not missed.
        List<KeyQuoteStore> erased = unloadedErasures(withDescendants).stream()
                .flatMap(job -> KeyQuoteStore.ofJob(handle, job).stream())
                .toList();
        Optional<LoadFailure> failure =
                unanswered().stream().filter(stored -> stored.id().equals(id)).findFirst();
        for (KeyQuoteStore key : erased) {
            failure = failure.map(stored -> stored.without(key.quotes()));
        }
        return failure;
    }

    private List<Long> unloadedErasures(List<Entity> entities) {
        return handle.createQuery("""
                        SELECT job FROM stg.batch JOIN cor.loaded_batches USING (entity)
                        WHERE entity = ANY(:entities) AND kind = 'ERASURE' AND NOT dry_run AND number > loaded_batch""")
                .bindArray("entities", Integer.class, Lists.transform(entities, Entity::id))
                .mapTo(long.class)
                .list();
    }

    FailedBatch lastBatchOf(LoadFailure failure) {
        return handle.select("""
                        SELECT kind, dry_run, rehearsal,
                               number IN (SELECT batch FROM stg.undo u WHERE u.entity = b.entity) AS undo,
                               EXISTS (SELECT FROM stg.batch e
                                       WHERE e.job = b.job AND e.number < b.number AND NOT e.dry_run) AS later_step
                        FROM stg.batch b WHERE entity = ? AND number = ?""", failure.entity(), failure.lastBatch())
                .map(ConstructorMapper.of(FailedBatch.class))
                .one();
    }

    /** The entity's loads go on once this has committed. */
    void markAnswered(LoadFailure failure) {
        handle.execute("UPDATE stg.entity SET answered_failure = ? WHERE id = ?", failure.id(), failure.entity());
    }
}
