package dev.varve.importworker.staging;

import dev.varve.protocol.message.Staged;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;

/**
 * Lets a job wait until an entity's batches are loaded or voided. A wait ends early once the waiting job has ended or has
 * staged its own batch.
 */
@Singleton
public class UnloadedBatches {
    private static final Duration RESEND = Duration.ofSeconds(30);

    private final StagingDatabase database;

    public UnloadedBatches(StagingDatabase database) {
        this.database = database;
    }

    /** Waits for the batches of other jobs, but not for those of streams. */
    public void awaitJobs(int entity, long job) throws InterruptedException {
        await(entity, job, BatchTable::lastUnloadedOfJobs);
    }

    /** Waits for all batches that are staged now. */
    void awaitAll(int entity, long job) throws InterruptedException {
        long last = database.jdbi().withHandle(handle -> new BatchTable(handle, entity).lastNumber());
        await(entity, job, batches -> batches.lastUnloadedUpTo(last));
    }

    /** Waits until the queue has the counts of that batch of the job's, or the job has ended. */
    void awaitCounted(long job, long batch) throws InterruptedException {
        while (database.jdbi().withHandle(handle -> OpenJobStore.hasYetToCount(handle, job, batch))) {
            Thread.sleep(20);
        }
    }

    private void await(int entity, long job, Function<BatchTable, Optional<Long>> lastUnloaded)
            throws InterruptedException {
        Instant resendAt = Instant.now().plus(RESEND);
        for (long pause = 10; ; pause = Math.min(pause + pause / 4, 500)) {
            Optional<Long> last = database.jdbi()
                    .withHandle(handle -> lastUnloaded
                            .apply(new BatchTable(handle, entity))
                            .filter(number -> OpenJobStore.nextStep(handle, job) == OpenJobStore.NextStep.RUN));
            if (last.isEmpty()) {
                return;
            }
            if (Instant.now().isAfter(resendAt)) {
                // The outbox doesn't keep the message of a rehearsal or a cancelled job, and Kafka may have lost it.
                database.jdbi()
                        .useTransaction(transaction ->
                                database.outbox().add(transaction, new Staged(entity, last.get()), 0, null));
                resendAt = Instant.now().plus(RESEND);
            }
            Thread.sleep(pause);
        }
    }
}
