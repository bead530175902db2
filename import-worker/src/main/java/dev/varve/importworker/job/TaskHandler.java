package dev.varve.importworker.job;

import dev.varve.protocol.message.Task;
import org.jspecify.annotations.Nullable;

/** Carries out one kind of task. Make it a bean; it needs no registration. */
public interface TaskHandler<T extends Task> {
    Class<T> type();

    /**
     * Runs the job. A {@link dev.varve.model.error.Refusal} fails it with that message. After an outage of the database
     * or Kafka this is called again, but never once the job has staged its batch, and never twice at once.
     *
     * @return a text that says what was done, with which the job then succeeds; or null if it has staged a batch, whose
     *     load will end the job, or has ended the job itself
     */
    @Nullable
    String run(T task, RunningJob job) throws Exception;
}
