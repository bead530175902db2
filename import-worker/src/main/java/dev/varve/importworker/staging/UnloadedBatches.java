package dev.varve.importworker.staging;

import dev.varve.protocol.message.Staged;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Waits for an entity's batches to be loaded or voided. */
@Singleton
public class UnloadedBatches {
    private static final Duration RESEND = Duration.ofSeconds(30);

    private final StagingDatabase database;

    UnloadedBatches(StagingDatabase database) {
        this.database = database;
    }

    /** Waits for the batches of jobs. It returns early once the waiting {@code job} has been staged or has ended. */
    public void awaitJobs(int entity, long job) throws InterruptedException {
        await(entity, job, "kind <> 'EVENTS'");
    }

    /** As {@link #awaitJobs}, for all batches that are staged now. */
    void awaitAll(int entity, long job) throws InterruptedException {
        long last = database.jdbi()
                .withHandle(handle -> handle.select(
                                "SELECT coalesce(max(number), 0) FROM stg.batch WHERE entity = ?", entity)
                        .mapTo(long.class)
                        .one());
        await(entity, job, "number <= " + last);
    }

    private void await(int entity, long job, String condition) throws InterruptedException {
        Instant resendAt = Instant.now().plus(RESEND);
        for (long pause = 10; ; pause = Math.min(pause + pause / 4, 500)) {
            Optional<Long> last = lastUnloaded(entity, job, condition);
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

    private Optional<Long> lastUnloaded(int entity, long job, String condition) {
        return database.jdbi()
                .withHandle(handle -> handle.select("""
                                SELECT number FROM stg.batch JOIN cor.loaded_batches USING (entity)
                                WHERE entity = ? AND number > loaded_batch AND %s
                                ORDER BY number DESC LIMIT 1""".formatted(condition), entity)
                        .mapTo(long.class)
                        .findOne()
                        .filter(number -> ModelViews.nextStep(handle, job) == ModelViews.NextStep.RUN));
    }
}
