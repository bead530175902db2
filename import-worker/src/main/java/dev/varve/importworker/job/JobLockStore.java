package dev.varve.importworker.job;

import dev.varve.importworker.staging.OpenJobStore;
import dev.varve.importworker.staging.StagingDatabase;
import dev.varve.protocol.message.JobReport;
import jakarta.inject.Singleton;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Keeps two workers from running one job at once, and lets only one of them end it. Kafka hands a running job to
 * another worker when partitions move.
 */
@Singleton
public class JobLockStore {
    private final StagingDatabase database;

    public JobLockStore(StagingDatabase database) {
        this.database = database;
    }

    /**
     * Runs the work under the job's lock, and ends the job with the report that it returns, if any. The report is
     * written on the lock's connection, so a worker that has lost the lock can't fail the job for the one that has it
     * now.
     */
    public void holding(long job, Callable<@Nullable JobReport> work) throws Exception {
        database.jdbi().useHandle(handle -> {
            handle.execute("SELECT pg_advisory_lock(hashtext('varve job'), ?)", (int) job);
            try {
                JobReport end = work.call();
                if (end != null) {
                    handle.useTransaction(transaction -> {
                        if (OpenJobStore.claimEnd(transaction, job)) {
                            database.outbox().add(transaction, end, job, null);
                        }
                    });
                }
            } finally {
                handle.execute("SELECT pg_advisory_unlock(hashtext('varve job'), ?)", (int) job);
            }
        });
    }

    /**
     * For a job that stages no batch: makes its change and ends it with the report, in one transaction.
     *
     * @throws CancellationException with nothing changed, if the job has ended meanwhile
     */
    public void endWith(JobReport report, Consumer<Handle> change) {
        database.jdbi().useTransaction(transaction -> {
            change.accept(transaction);
            if (!OpenJobStore.claimEnd(transaction, report.job())) {
                throw new CancellationException("the job has ended");
            }
            database.outbox().add(transaction, report, report.job(), null);
        });
    }

    public OpenJobStore.NextStep nextStep(long job) {
        return database.jdbi().withHandle(handle -> OpenJobStore.nextStep(handle, job));
    }
}
