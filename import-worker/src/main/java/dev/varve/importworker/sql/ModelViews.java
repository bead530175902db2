package dev.varve.importworker.sql;

import dev.varve.platform.sql.Outbox;
import jakarta.inject.Singleton;
import org.jdbi.v3.core.Handle;

/** What the model service's views say about the model and the queue. */
@Singleton
public class ModelViews {
    private final StagingDatabase database;

    ModelViews(StagingDatabase database) {
        this.database = database;
    }

    public enum NextStep {
        RUN,
        /** An earlier Varve has left a request to cancel the job. */
        CANCEL,
        NOTHING
    }

    public int currentVersion() {
        return database.jdbi()
                .withHandle(handle -> handle.createQuery("SELECT version FROM model.current_version")
                        .mapTo(int.class)
                        .one());
    }

    /** False for a message from before a restore, and for one whose work is long done. */
    public boolean sent(String message) {
        return Outbox.holds(database.jdbi(), "model", message);
    }

    /** What is wanted of a job: nothing once it has ended, or has staged its batch or its last report. */
    public NextStep nextStep(long job) {
        return database.jdbi().withHandle(handle -> nextStep(handle, job));
    }

    static NextStep nextStep(Handle handle, long job) {
        return handle.createQuery("""
                        SELECT cancel_requested FROM model.open_jobs
                        WHERE id = :job AND NOT EXISTS (SELECT FROM stg.outbox WHERE job = :job)""")
                .bind("job", job)
                .mapTo(boolean.class)
                .findOne()
                .map(cancel -> cancel ? NextStep.CANCEL : NextStep.RUN)
                .orElse(NextStep.NOTHING);
    }
}
