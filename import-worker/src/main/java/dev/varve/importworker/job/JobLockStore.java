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

/** Keeps two workers from running one job, which Kafka hands out again when partitions move. */
@Singleton
public class JobLockStore {
    private final StagingDatabase database;

    JobLockStore(StagingDatabase database) {
        this.database = database;
    }

    /**
     * Runs a job, and sends the report that it returns, if any. That goes through the lock's connection, so a worker
     * that has lost the lock can't fail the job for the one that has it now.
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

    /** Makes the change of a job that stages no batch, and ends the job with that report: both or neither. */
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
