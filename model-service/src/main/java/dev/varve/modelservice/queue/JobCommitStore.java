package dev.varve.modelservice.queue;

import dev.varve.model.error.Refusal;
import dev.varve.modelservice.database.ModelDatabase;
import dev.varve.platform.job.JobEndStore;
import dev.varve.protocol.api.Job;
import jakarta.inject.Singleton;
import java.util.Set;

/** Reads what the other services have committed for a job. The queue itself learns of that only later, by a message. */
@Singleton
public class JobCommitStore {
    private static final Set<Job.Kind> CHANGE_NO_STAGED_ROWS =
            Set.of(Job.Kind.LOAD, Job.Kind.ADOPT, Job.Kind.CORRECT, Job.Kind.CHECK, Job.Kind.APPLY, Job.Kind.DELETE);

    private final ModelDatabase database;

    JobCommitStore(ModelDatabase database) {
        this.database = database;
    }

    /**
     * Keeps the job from committing until the running transaction ends. False if it has committed, or is committing
     * now.
     */
    public boolean prevent(StoredJob job) {
        return database.jdbi().withHandle(transaction -> JobEndStore.holdBack(transaction, job.id()))
                && !hasCommitted(job.id(), job.kind());
    }

    /** Whether it is too late to cancel the job. Refuses if that is unknown. */
    public boolean hasCommitted(long job, Job.Kind kind) {
        // No load ends a resync.
        return (kind != Job.Kind.RESYNC && lists("cor", "ended_jobs", job))
                || (!CHANGE_NO_STAGED_ROWS.contains(kind) && lists("stg", "irreversible_jobs", job));
    }

    /** Whether the job's batch is the next of its entity, so that it is about to be loaded or voided. */
    public boolean isNextToLoad(long job) {
        return database.canRead("cor.loaded_batches")
                && database.canRead("stg.batches")
                && database.one("""
                        SELECT EXISTS (
                            SELECT FROM stg.batches b JOIN cor.loaded_batches USING (entity)
                            WHERE job = ? AND number = loaded_batch + 1)""", boolean.class, job);
    }

    private boolean lists(String schema, String view, long job) {
        if (database.canRead(schema + "." + view)) {
            return database.one(
                    "SELECT EXISTS (SELECT FROM %s.%s WHERE job = ?)".formatted(schema, view), boolean.class, job);
        }
        if (database.one("SELECT to_regclass(?) IS NOT NULL", boolean.class, schema + ".outbox")) {
            throw new Refusal("Whether job " + job + " has committed is unknown until the import worker and the load"
                    + " service have started since the upgrade or restore. Start them, and cancel it again.");
        }
        return false; // that service has never run
    }
}
