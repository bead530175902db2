package dev.varve.mapping.outcome;

import dev.varve.fold.observation.Observation;
import dev.varve.mapping.outcome.RowOutcome.Accepted;
import org.jspecify.annotations.Nullable;

/**
 * Where and when a source stated one row. {@link StagedOutput#add} asks only for what the row's outcome needs, so a
 * good row never pays for the texts of a reject.
 */
public interface RowProvenance {
    /** In microseconds. */
    long time();

    /** Where a user finds the row: a file and line, or a topic, partition and offset. */
    String position();

    Observation observation(Accepted row);

    RejectedRow reject(@Nullable String key, String reason);
}
