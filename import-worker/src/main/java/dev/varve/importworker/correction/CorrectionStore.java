package dev.varve.importworker.correction;

import com.google.common.collect.Iterators;
import dev.varve.fold.observation.FileJob;
import dev.varve.fold.observation.StagedBatch;
import dev.varve.importworker.staging.BatchWriter;
import dev.varve.importworker.staging.ErasedKeyTable;
import dev.varve.importworker.staging.RejectStore;
import dev.varve.importworker.staging.WithdrawnRejectStore;
import dev.varve.importworker.stream.intake.DirectIntakeStore;
import dev.varve.importworker.stream.join.JoinErasureStore;
import dev.varve.importworker.stream.state.StateStore;
import dev.varve.importworker.stream.state.StreamTable;
import dev.varve.mapping.outcome.ErasedKeys;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.error.Refusal;
import dev.varve.platform.staging.StagingViewStore;
import org.jdbi.v3.core.Handle;

/** What an undo and an erasure change in staging, within their batch. */
final class CorrectionStore {
    private CorrectionStore() {}

    /**
     * Records that a file job no longer counts, and has the keys that it may have changed folded again. Its
     * observations stay, since later exports of its chain store only how they differ from it.
     */
    static void undo(BatchWriter batch, long job, boolean dryRun) {
        Handle transaction = batch.transaction();
        int entity = batch.entity().id();
        FileJob target = StagingViewStore.after(transaction, entity, batch.number() - 1).fileJobs().stream()
                .filter(candidate -> candidate.job() == job && !candidate.undone())
                .findFirst()
                .orElseThrow(() -> new Refusal("Job " + job + " has nothing left to undo in "
                        + batch.entity().slug() + "."));
        noteUndo(batch, target.batch());
        if (target.chained() || target.clear()) {
            batch.scope(StagedBatch.Scope.ALL);
        } else {
            batch.list("SELECT DISTINCT key, 0 AS line FROM %s WHERE batch = %d"
                    .formatted(batch.observations(), target.batch()));
        }
        if (!dryRun) {
            WithdrawnRejectStore.withdraw(batch, "job = " + job, "job = " + job);
        }
    }

    /** Records that the batch takes back the one of the number {@code target}. */
    static void noteUndo(BatchWriter batch, long target) {
        batch.transaction()
                .execute(
                        "INSERT INTO stg.undo (entity, batch, target) VALUES (?, ?, ?)",
                        batch.entity().id(),
                        batch.number(),
                        target);
    }

    /** Erases the key unless it is a dry run. The batch lists only the key's digest, by which the load finds its rows. */
    static void forget(BatchWriter batch, String key, long micros, boolean dryRun) {
        if (!dryRun) {
            erase(batch, key, micros);
        }
        batch.list(Iterators.singletonIterator(ErasedKeys.digest(key).toString()));
    }

    /**
     * Deletes the key's rows, and records up to what time anything about it is dropped if it comes again: the time of
     * the erasure, or that of the key's last observation if that is dated later.
     */
    private static void erase(BatchWriter batch, String key, long micros) {
        batch.transaction()
                .createUpdate("""
                        WITH erased AS (DELETE FROM %s WHERE key = :key RETURNING batch, micros),
                             reasons AS (DELETE FROM stg.correction WHERE entity = :entity AND key = :key),
                             listed AS (UPDATE stg.batch_part SET keys = array_remove(keys, :key::text)
                                        WHERE entity = :entity AND :key::text = ANY(keys))
                        INSERT INTO stg.forgotten AS known (entity, digest, micros)
                        SELECT :entity, sha256(convert_to(:key, 'UTF8')),
                               greatest(:micros, max(coalesce(e.micros, j.micros)))
                        FROM erased e LEFT JOIN stg.file_job j ON j.entity = :entity AND j.batch = e.batch
                        ON CONFLICT (entity, digest) DO UPDATE SET micros = greatest(known.micros, excluded.micros)""".formatted(batch.observations()))
                .bind("entity", batch.entity().id())
                .bind("key", key)
                .bind("micros", micros)
                .execute();
        // The erasure's rehearsal has waited for the loads of all earlier jobs.
        RejectStore.of(batch.transaction(), batch.entity().id()).erase(key);
        eraseFromStreams(batch.transaction(), batch.entity(), key);
    }

    private static void eraseFromStreams(Handle transaction, Entity entity, String key) {
        long erasedAt = ErasedKeyTable.read(transaction, entity.id()).until(key);
        for (Import anImport : entity.imports()) {
            // The new revision keeps a batch that was made before the erasure from committing.
            if (StreamTable.of(transaction, anImport.id()).raiseRevision()) {
                StateStore state = StateStore.stored(transaction, anImport.id());
                new DirectIntakeStore(state).erase(key);
                new JoinErasureStore(state).erase(key, erasedAt);
            }
        }
    }
}
