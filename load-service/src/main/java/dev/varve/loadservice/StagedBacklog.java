package dev.varve.loadservice;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.varve.protocol.message.Staged;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * The {@link Staged} messages whose batches are not loaded yet. One load up to an entity's highest batch covers all its
 * others. So only that message is <em>held</em> unacknowledged, and none pile up behind a blocked entity.
 */
final class StagedBacklog {
    private final Map<Integer, Held> held = new HashMap<>();

    /**
     * Acknowledgements of the messages that a held one covers. They wait for the load's end or the next {@link #sweep},
     * so that the consumer group's lag shows when the service is slow.
     */
    private final ListMultimap<Integer, Runnable> covered = ArrayListMultimap.create();

    /** The entities whose load is queued and has not started. */
    private final Set<Integer> queued = new HashSet<>();

    private Set<Held> heldAtLastSweep = Set.of();

    private record Held(Staged staged, Runnable acknowledge) {}

    /** Returns whether the caller must queue a load, which calls {@link #begin} and then {@link #end}. */
    synchronized boolean add(Staged staged, Runnable acknowledge) {
        Held before = held.get(staged.entity());
        if (before != null && before.staged().batch() > staged.batch()) {
            covered.put(staged.entity(), acknowledge);
        } else {
            held.put(staged.entity(), new Held(staged, acknowledge));
            if (before != null) {
                covered.put(staged.entity(), before.acknowledge());
            }
        }
        return queued.add(staged.entity());
    }

    /** Returns the batch to load up to. */
    synchronized long begin(int entity) {
        queued.remove(entity);
        return Objects.requireNonNull(held.get(entity)).staged().batch();
    }

    synchronized void end(int entity) {
        covered.removeAll(entity).forEach(Runnable::run);
        if (!queued.contains(entity)) {
            Objects.requireNonNull(held.remove(entity)).acknowledge().run();
        }
    }

    /** Acknowledges the covered messages, and returns those that were held at the last call already. */
    synchronized List<Staged> sweep() {
        covered.values().forEach(Runnable::run);
        covered.clear();
        Set<Held> earlier = heldAtLastSweep;
        heldAtLastSweep = Set.copyOf(held.values());
        return heldAtLastSweep.stream()
                .filter(earlier::contains)
                .map(Held::staged)
                .toList();
    }
}
