package dev.varve.fold.timeline;

import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.Origin;
import dev.varve.fold.observation.SnapshotWindow;
import dev.varve.fold.observation.Truncation;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The latest time, offsets and log positions among the observations that a checkpoint has folded. An event that lies
 * beyond all of them can't change what those observations say, so the fold can go on from the checkpoint.
 */
public final class HighWaterMark {
    private static final byte[] FIRST = {};
    private static final BinaryOperator<byte[]> HIGHER = BinaryOperator.maxBy(Arrays::compareUnsigned);

    private final Map<Place, Long> offsets;
    private final Map<Place, byte[]> positions;
    private final Set<Long> tables;
    private long time;

    /** The latest of the source's own times, and the highest position in any partition. */
    private long sourceTime = Long.MIN_VALUE;

    private byte[] highestPosition = FIRST;

    private boolean anyFiltered;

    private record Place(int importId, int partition) {}

    /** The mark of a key without observations. File jobs and truncations count for it, since they bear on every key. */
    HighWaterMark(long filesUntil, List<Truncation> truncations) {
        offsets = new HashMap<>();
        positions = new HashMap<>();
        time = filesUntil;
        tables = new HashSet<>();
        for (Truncation cut : truncations) {
            SnapshotWindow snapshot = cut.snapshot();
            long until = snapshot == null ? cut.time() : snapshot.until();
            pass(new Place(cut.importId(), cut.partition()), until, until, cut.offset(), cut.position());
        }
    }

    private HighWaterMark(HighWaterMark other) {
        offsets = new HashMap<>(other.offsets);
        positions = new HashMap<>(other.positions);
        tables = new HashSet<>(other.tables);
        time = other.time;
        sourceTime = other.sourceTime;
        highestPosition = other.highestPosition;
        anyFiltered = other.anyFiltered;
    }

    public HighWaterMark after(List<Observation> observations) {
        HighWaterMark next = new HighWaterMark(this);
        for (Observation seen : observations) {
            long at = timeOf(seen);
            // Without an origin, the time may be a column's, and the event takes no part in dating back.
            long loggedAt = seen.origin() == null ? Long.MIN_VALUE : Origin.sourceTime(seen.origin(), at);
            next.pass(place(seen), at, loggedAt, seen.offset(), seen.position());
            next.tables.add(Origin.tableOf(seen.origin()));
            next.anyFiltered |= seen.kind() == Observation.Kind.FILTERED;
        }
        return next;
    }

    /**
     * Whether the event lies beyond this mark. A later offset shows that it is no revision, and a later position that
     * it is no replay. A tombstone never does, since its effect depends on its neighbours. Nor does a filtered row, or a
     * delete after one: {@link KeyHolders} judges them by the whole past.
     */
    public boolean precedes(Observation event) {
        Place place = place(event);
        return event.kind() != Observation.Kind.TOMBSTONE
                && event.kind() != Observation.Kind.KEPT
                && event.kind() != Observation.Kind.FILTERED
                && !(anyFiltered && event.kind() == Observation.Kind.DELETED)
                && timeOf(event) > time
                && laterInTheLog(event)
                && ofTheOnlyTable(event)
                && event.offset() > offsets.getOrDefault(place, Long.MIN_VALUE)
                && (event.position() == null
                        || Arrays.compareUnsigned(event.position(), positions.getOrDefault(place, FIRST)) > 0);
    }

    /** A file's row without a time of its own sorts first. It has its job's time, which every mark has passed. */
    public static long timeOf(Observation observation) {
        return Objects.requireNonNullElse(observation.time(), Long.MIN_VALUE);
    }

    /**
     * Under a {@code time} column, an event that is earlier in the source's log than a folded one may be taken back by
     * it.
     */
    private boolean laterInTheLog(Observation event) {
        if (event.origin() == null) {
            return true;
        }
        long loggedAt = Origin.sourceTime(event.origin(), timeOf(event));
        return loggedAt > sourceTime
                || (loggedAt == sourceTime && Arrays.compareUnsigned(event.position(), highestPosition) > 0);
    }

    /**
     * Whether no other source table has written the key. If one has, {@link ShardOwnership} needs the whole history.
     */
    private boolean ofTheOnlyTable(Observation event) {
        long table = Origin.tableOf(event.origin());
        return tables.stream().allMatch(known -> known == table || known == Origin.UNKNOWN_TABLE);
    }

    private void pass(Place place, long at, long loggedAt, long offset, byte @Nullable [] position) {
        sourceTime = Math.max(sourceTime, loggedAt);
        time = Math.max(time, at);
        offsets.merge(place, offset, Math::max);
        if (position != null) {
            positions.merge(place, position, HIGHER);
            highestPosition = HIGHER.apply(highestPosition, position);
        }
    }

    private static Place place(Observation observation) {
        return new Place(observation.importId(), observation.partition());
    }
}
