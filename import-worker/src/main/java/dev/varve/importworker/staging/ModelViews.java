package dev.varve.importworker.staging;

import dev.varve.platform.outbox.OutboxRecord;
import dev.varve.protocol.message.Message;
import dev.varve.protocol.message.Topic;
import jakarta.inject.Singleton;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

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

    /** The model service's message for which a record stands: see {@link OutboxRecord#read}. */
    public <T extends Message> Optional<T> message(
            Topic topic, @Nullable String record, Class<T> type, OutboxRecord.JobEnder ender)
            throws InterruptedException {
        return OutboxRecord.read(database.jdbi(), topic, record, type, ender);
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
