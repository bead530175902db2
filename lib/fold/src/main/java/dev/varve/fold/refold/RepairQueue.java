package dev.varve.fold.refold;

import dev.varve.model.Entity;
import java.util.List;
import java.util.function.Consumer;

/** The keys that a transaction must still refold because their parents changed. They may be too many for memory. */
public interface RepairQueue {
    /** Adds each key of the child that has a row which names one of those keys of the parent. */
    void add(Entity child, Entity parent, List<String> parentKeys);

    boolean holds(Entity entity);

    /** Hands out the entity's keys some at a time until none is left, including those that {@code refold} adds. */
    void drain(Entity entity, Consumer<List<String>> refold);
}
