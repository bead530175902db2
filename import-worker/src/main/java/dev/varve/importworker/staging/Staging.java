package dev.varve.importworker.staging;

import dev.varve.fold.observation.StagedBatch;
import dev.varve.importworker.job.RunningJob;
import dev.varve.model.Entity;
import dev.varve.model.error.Refusal;
import dev.varve.platform.job.JobWatcher;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;

/** Opens the transactions that add batches to an entity's staging. */
@Singleton
public class Staging {
    private final StagingDatabase database;
    private final UnloadedBatches unloaded;

    Staging(StagingDatabase database, UnloadedBatches unloaded) {
        this.unloaded = unloaded;
        this.database = database;
    }

    /**
     * Runs {@code work} in one transaction, while no other batch of the entity is written. The work adds a batch
     * only if it calls {@link BatchWriter#finish}. It must not wait for another service.
     */
    public <T> T append(Entity entity, Function<BatchWriter, T> work) {
        return database.jdbi().withHandle(handle -> append(handle, entity, work));
    }

    /** Adds a batch for a job that reads no source. */
    public void correct(RunningJob job, StagedBatch.Kind kind, Consumer<BatchWriter> work) {
        append(job.entity(), batch -> {
            work.accept(batch);
            batch.finish(new BatchWriter.Summary(job.id(), kind, job.dryRun(), 0, 0, List.of()));
            return batch.number();
        });
    }

    /** {@link #rehearse(Handle, Entity, long, StagedBatch.Kind, Consumer) Rehearses} a job, unless it is a dry run itself. */
    public void rehearse(RunningJob job, StagedBatch.Kind kind, Consumer<BatchWriter> dryRun)
            throws InterruptedException {
        if (!job.dryRun()) {
            database.jdbi().useHandle(handle -> rehearse(handle, job.entity(), job.id(), kind, dryRun));
        }
    }

    /**
     * Stages a dry run and waits for its load. A job does so before it changes what staging holds, which could not be
     * taken back if its load failed. Returns the number of that batch.
     *
     * @throws CancellationException if the job has ended meanwhile, which it does where that load fails
     */
    public long rehearse(
            Handle connection, Entity entity, long job, StagedBatch.Kind kind, Consumer<BatchWriter> dryRun)
            throws InterruptedException {
        // Earlier batches may yet be voided or lose events, and the job's real batch would then differ.
        awaitLoads(connection, entity, job);
        long number = append(connection, entity, batch -> {
            dryRun.accept(batch);
            batch.finish(new BatchWriter.Summary(job, kind, true, 0, 0, List.of()));
            connection.execute(
                    "UPDATE stg.batch SET rehearsal = true WHERE entity = ? AND number = ?",
                    entity.id(),
                    batch.number());
            // A message of its own in the outbox would say that the job has staged its batch.
            connection.execute("UPDATE stg.outbox SET job = 0 WHERE job = ? AND batch = ?", job, batch.number());
            return batch.number();
        });
        awaitLoads(connection, entity, job);
        return number;
    }

    private void awaitLoads(Handle connection, Entity entity, long job) throws InterruptedException {
        JobWatcher.withoutPermit(() -> unloaded.awaitAll(entity.id(), job));
        if (ModelViews.nextStep(connection, job) != ModelViews.NextStep.RUN) {
            throw new CancellationException("the job has ended");
        }
    }

    /** Appends on a connection that holds temporary tables. */
    public <T> T append(Handle connection, Entity entity, Function<BatchWriter, T> work) {
        return connection.inTransaction(transaction -> {
            long last = transaction
                    .select("SELECT last_batch FROM stg.entity WHERE id = ? FOR NO KEY UPDATE", entity.id())
                    .mapTo(long.class)
                    .findOne()
                    .orElseThrow(() -> new Refusal("The entity " + entity.slug() + " was deleted."));
            boolean newTable = last == 0 && !StagingTables.hasObservations(transaction, entity.id());
            BatchWriter batch = new BatchWriter(transaction, database.outbox(), entity, last + 1, newTable);
            if (newTable) {
                StagingTables.createObservations(transaction, entity.id());
            } else if (last == 0) {
                // An earlier Varve's dump, if taken during a fill, may have its rows without their batch.
                transaction.execute("DELETE FROM " + batch.observations());
            }
            return work.apply(batch);
        });
    }
}
