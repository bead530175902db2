package dev.varve.platform.job;

import java.util.List;
import java.util.concurrent.CancellationException;
import org.jdbi.v3.core.Handle;

/**
 * Decides the race between a job's commit and its cancel. Each takes the job's advisory lock as its last step, and then
 * looks whether the other has committed, so exactly one of them wins.
 */
public final class JobEndStore {
    private static final String LOCK = "hashtext('varve job end'), ?";

    private JobEndStore() {}

    /**
     * Claims the right to commit the job. Call it just before the commit, since a cancel has to wait from here on.
     *
     * @throws CancellationException if the job has ended; the transaction must then be rolled back
     */
    public static void claim(Handle transaction, long job) {
        if (!tryClaim(transaction, job)) {
            throw new CancellationException("job " + job + " has ended");
        }
    }

    /** As {@link #claim}, but false if the job has ended. */
    public static boolean tryClaim(Handle transaction, long job) {
        // A user's deferred constraint may wait for a lock, which it must not do inside the commit.
        transaction.execute("SET CONSTRAINTS ALL IMMEDIATE");
        transaction.execute("SELECT pg_advisory_xact_lock(" + LOCK + ")", (int) job);
        return isOpen(transaction, job);
    }

    /** The cancel's side: keeps the job from committing until this transaction ends. False if it is committing now. */
    public static boolean holdBack(Handle transaction, long job) {
        return transaction
                .select("SELECT pg_try_advisory_xact_lock(" + LOCK + ")", (int) job)
                .mapTo(boolean.class)
                .one();
    }

    /** Those of the jobs that have been cancelled. */
    static List<Long> cancelled(Handle handle, List<Long> jobs) {
        return handle.createQuery("SELECT id FROM model.cancelled_jobs WHERE id = ANY(:jobs)")
                .bindArray("jobs", Long.class, jobs)
                .mapTo(Long.class)
                .list();
    }

    public static boolean isOpen(Handle handle, long job) {
        return handle.select("SELECT EXISTS (SELECT FROM model.open_jobs WHERE id = ?)", job)
                .mapTo(boolean.class)
                .one();
    }
}
