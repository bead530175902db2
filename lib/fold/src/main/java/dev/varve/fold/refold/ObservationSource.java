package dev.varve.fold.refold;

import dev.varve.fold.memory.MemoryBudget;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.RowLayout;
import dev.varve.fold.timeline.Timeline;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** One entity's staging as of one batch. */
public interface ObservationSource {
    /** Knows the entity's file jobs and truncations, and can fetch the values that {@link #observations} withholds. */
    Timeline timeline(RowLayout layout);

    /**
     * The observations that batches later than {@code after} staged, charged to the budget. The map has a list for each
     * key, in the order of the keys. If the budget {@linkplain MemoryBudget#isLargest is the largest}, values may be
     * withheld.
     */
    Map<String, List<Observation>> observations(Collection<String> keys, long after, MemoryBudget budget);
}
