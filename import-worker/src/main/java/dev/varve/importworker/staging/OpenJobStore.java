package dev.varve.importworker.staging;

import dev.varve.platform.job.JobEndStore;
import org.jdbi.v3.core.Handle;

/** Asks the model service's queue, and staging's outbox, whether a job still has work to do. */
public final class OpenJobStore {
    private OpenJobStore() {}

    /** What the import worker is to do with a job. */
    public enum NextStep {
        RUN,
        /** An earlier release of Varve has left a request to cancel the job. */
        CANCEL,
        /** The job has ended, or has staged its batch or its last report already. */
        NOTHING
    }

    public static NextStep nextStep(Handle handle, long job) {
        return handle.createQuery("""
                        SELECT cancel_requested FROM model.open_jobs
                        WHERE id = :job AND NOT EXISTS (SELECT FROM stg.outbox WHERE job = :job)""")
                .bind("job", job)
                .mapTo(boolean.class)
                .findOne()
                .map(cancel -> cancel ? NextStep.CANCEL : NextStep.RUN)
                .orElse(NextStep.NOTHING);
    }

    /** Whether the job is open, and the queue has not had the log of that batch's load. */
    static boolean hasYetToCount(Handle handle, long job, long batch) {
        return handle.select(
                        "SELECT EXISTS (SELECT FROM model.awaited_jobs WHERE id = ? AND last_batch < ?)", job, batch)
                .mapTo(boolean.class)
                .one();
    }

    /**
     * Whether this transaction may end the job, by a batch or a report. Only one transaction ever may, even if two
     * workers run the job at once: the first leaves a message in the outbox, which stays while the job is open.
     */
    public static boolean claimEnd(Handle transaction, long job) {
        return JobEndStore.tryClaim(transaction, job) && nextStep(transaction, job) != NextStep.NOTHING;
    }
}
