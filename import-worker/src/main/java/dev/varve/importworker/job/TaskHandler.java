package dev.varve.importworker.job;

import dev.varve.protocol.message.Task;
import org.jspecify.annotations.Nullable;

/** Carries out one kind of task. A bean of this type is found by itself. */
public interface TaskHandler<T extends Task> {
    Class<T> type();

    /**
     * A {@link dev.varve.model.error.Refusal} fails the job with its message. Where the database or Kafka is out of reach,
     * this is called again. It is never called once the job has staged a batch, nor twice at a time.
     *
     * @return null if it staged a batch, whose load ends the job, or has ended the job itself; else what it did, which ends the job now
     */
    @Nullable
    String run(T task, RunningJob job) throws Exception;
}
