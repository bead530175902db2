package dev.varve.fold.timeline;

import dev.varve.fold.observation.FileJob;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.RowLayout;
import org.jspecify.annotations.Nullable;

/**
 * An observation that counts, at the time at which it counts.
 *
 * @param values by the slots of the {@link RowLayout}; null for a delete
 * @param job the file job behind it; null for an event
 * @param observation null where the key was deleted by a truncate, or by its absence from a file
 */
@SuppressWarnings("ArrayRecordComponent") // never compared as a whole, and copies would cost
public record Statement(
        long time,
        int importId,
        @Nullable String @Nullable [] values,
        @Nullable FileJob job,
        @Nullable Observation observation) {

    /** Stands for values that are not in memory. Compare with it by identity. */
    static final String[] NOT_HELD = {};

    public boolean deletes() {
        return values == null;
    }

    /** A copy that keeps no values in memory, for callers that hold many statements. */
    public Statement withoutValues() {
        return deletes() ? this : new Statement(time, importId, NOT_HELD, job, observation);
    }

    public boolean adopted() {
        return observation != null && observation.kind() == Observation.Kind.ADOPTED;
    }
}
