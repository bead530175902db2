package dev.varve.protocol.message;

import java.util.Objects;

/**
 * A job for an import worker. It ends with a {@link LoadLog} if it stages a batch, else with a {@link JobReport}.
 *
 * @param modelVersion the worker waits until it knows this version
 * @param dryRun the load counts what it would write, and nothing stays
 */
public record Order(long job, int entity, int modelVersion, boolean dryRun, Task task) implements Message {

    public Order {
        Objects.requireNonNull(task);
    }

    @Override
    public Topic topic() {
        return Topic.JOBS;
    }

    @Override
    public String key() {
        return Integer.toString(entity);
    }
}
