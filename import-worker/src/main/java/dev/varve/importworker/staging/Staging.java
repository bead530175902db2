package dev.varve.importworker.staging;

import dev.varve.fold.observation.StagedBatch;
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

    public Staging(StagingDatabase database, UnloadedBatches unloaded) {
        this.database = database;
        this.unloaded = unloaded;
    }

    /**
     * Runs {@code work} in one transaction, while no other batch of the entity is written. The work adds a batch
     * only if it calls {@link BatchWriter#finish}. It holds the entity's lock, so it must not wait for another service.
     */
    public <T> T append(Entity entity, Function<BatchWriter, T> work) {
        return database.jdbi().withHandle(handle -> append(handle, entity, work));
    }

    /** As the other {@code append}, on the caller's connection, so that the work sees its temporary tables. */
    public <T> T append(Handle connection, Entity entity, Function<BatchWriter, T> work) {
        return connection.inTransaction(transaction -> {
            long lastBatch = new StagedEntityTable(transaction)
                    .lockForBatch(entity.id())
                    .orElseThrow(() -> new Refusal("The entity " + entity.slug() + " was deleted."));
            boolean newTable = lastBatch == 0 && StagedObservationStore.prepareFirstBatch(transaction, entity.id());
            return work.apply(new BatchWriter(transaction, database.outbox(), entity, lastBatch + 1, newTable));
        });
    }

    /** Adds the batch of a job that reads no source, such as an undo. */
    public void correct(StagingJob job, StagedBatch.Kind kind, Consumer<BatchWriter> work) {
        append(job.entity(), batch -> {
            work.accept(batch);
            batch.finish(new BatchWriter.Summary(job.id(), kind, job.dryRun(), 0, 0, List.of()));
            return batch.number();
        });
    }

    /** {@link #rehearse(Handle, Entity, long, StagedBatch.Kind, Consumer) Rehearses} a job, unless it is a dry run itself. */
    public void rehearse(StagingJob job, StagedBatch.Kind kind, Consumer<BatchWriter> dryRun)
            throws InterruptedException {
        if (!job.dryRun()) {
            database.jdbi().useHandle(handle -> rehearse(handle, job.entity(), job.id(), kind, dryRun));
        }
    }

    /**
     * Stages a dry run, waits for its load, and returns the number of its batch. A job does this before it erases or
     * replaces what staging holds, since that could not be taken back if its real load failed.
     *
     * @throws CancellationException if the job has ended meanwhile; a failed load of the dry run ends it
     */
    public long rehearse(
            Handle connection, Entity entity, long job, StagedBatch.Kind kind, Consumer<BatchWriter> dryRun)
            throws InterruptedException {
        // An earlier batch may yet be voided or lose events, and the job's real batch would then differ from this one.
        awaitLoads(connection, entity, job);
        long number = append(connection, entity, batch -> {
            dryRun.accept(batch);
            batch.finish(new BatchWriter.Summary(job, kind, true, 0, 0, List.of()));
            new BatchTable(connection, entity.id()).markAsRehearsal(batch.number(), job);
            return batch.number();
        });
        awaitLoads(connection, entity, job);
        return number;
    }

    /**
     * For a job that goes on after its batch, and ends with a report: stages the batch, and waits until it is loaded and
     * the queue has counted it.
     *
     * @throws CancellationException if the job has ended meanwhile; a failed load of the batch ends it
     */
    public void step(StagingJob job, StagedBatch.Kind kind, Consumer<BatchWriter> work) throws InterruptedException {
        long number = append(job.entity(), batch -> {
            work.accept(batch);
            batch.finish(new BatchWriter.Summary(job.id(), kind, false, 0, 0, List.of()));
            new BatchTable(batch.transaction(), job.entity().id()).keepJobRunning(batch.number(), job.id());
            return batch.number();
        });
        awaitLoads(job);
        JobWatcher.withoutPermit(() -> unloaded.awaitCounted(job.id(), number));
    }

    /**
     * Waits for the loads of all batches that are staged now.
     *
     * @throws CancellationException if the job has ended meanwhile
     */
    public void awaitLoads(StagingJob job) throws InterruptedException {
        database.jdbi().useHandle(handle -> awaitLoads(handle, job.entity(), job.id()));
    }

    private void awaitLoads(Handle connection, Entity entity, long job) throws InterruptedException {
        JobWatcher.withoutPermit(() -> unloaded.awaitAll(entity.id(), job));
        if (OpenJobStore.nextStep(connection, job) != OpenJobStore.NextStep.RUN) {
            throw new CancellationException("the job has ended");
        }
    }
}
