package dev.varve.importworker.sql;

import dev.varve.core.message.JobReport;
import jakarta.inject.Singleton;
import java.util.concurrent.Callable;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Keeps two workers from running one job, which Kafka hands out again when partitions move. */
@Singleton
public class JobLocks {
    private final StagingDatabase database;

    JobLocks(StagingDatabase database) {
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
                        if (claimEnd(transaction, job)) {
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
     * Whether this transaction may end the job, by a batch or a report. Only one ever does, even where a worker has
     * lost its lock unawares: either leaves a message in the outbox, which stays for as long as the job is open.
     */
    static boolean claimEnd(Handle transaction, long job) {
        transaction.execute("SELECT pg_advisory_xact_lock(hashtext('varve job end'), ?)", (int) job);
        return ModelViews.wish(transaction, job) != ModelViews.Wish.NOTHING;
    }
}
