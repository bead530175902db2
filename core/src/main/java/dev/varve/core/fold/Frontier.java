package dev.varve.core.fold;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** How far some of a key's observations reach. Events beyond it only add to what those say, and change none of it. */
final class Frontier {
    private static final byte[] FIRST = {};

    private final Map<Place, Long> offsets;
    private final Map<Place, byte[]> positions;
    private long time;

    private record Place(int importId, int lane) {}

    /** Jobs and truncates bear on a key even where they hold nothing for it. */
    Frontier(List<FileJob> jobs, List<Truncation> truncations) {
        offsets = new HashMap<>();
        positions = new HashMap<>();
        time = jobs.stream().mapToLong(FileJob::time).max().orElse(Long.MIN_VALUE);
        truncations.forEach(
                cut -> pass(new Place(cut.importId(), cut.lane()), cut.time(), cut.offset(), cut.position()));
    }

    private Frontier(Frontier other) {
        offsets = new HashMap<>(other.offsets);
        positions = new HashMap<>(other.positions);
        time = other.time;
    }

    Frontier after(List<Observation> observations) {
        Frontier next = new Frontier(this);
        observations.forEach(seen -> next.pass(place(seen), timeOf(seen), seen.offset(), seen.position()));
        return next;
    }

    /** A later offset rules out a revision, and a later position a replay. A tombstone depends on its neighbours. */
    boolean precedes(Observation event) {
        Place place = place(event);
        return event.kind() != Observation.Kind.TOMBSTONE
                && timeOf(event) > time
                && event.offset() > offsets.getOrDefault(place, Long.MIN_VALUE)
                && (event.position() == null
                        || Arrays.compareUnsigned(event.position(), positions.getOrDefault(place, FIRST)) > 0);
    }

    /** A file's row without a time of its own has its job's, which every frontier has passed. */
    static long timeOf(Observation observation) {
        return Objects.requireNonNullElse(observation.time(), Long.MIN_VALUE);
    }

    private void pass(Place place, long at, long offset, byte @Nullable [] position) {
        time = Math.max(time, at);
        offsets.merge(place, offset, Math::max);
        if (position != null) {
            positions.merge(place, position, BinaryOperator.maxBy(Arrays::compareUnsigned));
        }
    }

    private static Place place(Observation observation) {
        return new Place(observation.importId(), observation.lane());
    }
}
