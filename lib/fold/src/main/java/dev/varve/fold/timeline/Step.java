package dev.varve.fold.timeline;

import dev.varve.fold.observation.FileJob;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.Origin;
import dev.varve.fold.observation.Truncation;
import java.util.Arrays;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * Something that may happen to a key at some time: an observation, a truncation, or what a file implies by lacking the
 * key. Whether it counts depends on the steps before it.
 *
 * @param loggedAt under a {@code time} column, the source's corrected time of the event; it orders the events of one
 *     date
 * @param leaves whether the key's last event in this partition with this time and log position is a delete. A
 *     file's filtered row has it too, so that a passing row of the same time comes after it.
 */
@SuppressWarnings("ArrayRecordComponent") // ordered by ORDER, never compared for equality
record Step(
        Action action,
        long time,
        int importId,
        @Nullable FileJob job,
        long loggedAt,
        byte @Nullable [] position,
        boolean leaves,
        int partition,
        long offset,
        @Nullable Origin origin,
        @Nullable Observation observation) {

    /**
     * Orders events of one instant. A changed primary key is a delete and a create at one log position, often in two
     * partitions. The partition that the key leaves comes first, so that the key ends up alive.
     */
    static final Comparator<Step> AT_ONE_INSTANT = Comparator.comparing(Step::position, Arrays::compareUnsigned)
            .thenComparing(step -> !step.leaves)
            .thenComparingInt(Step::partition)
            .thenComparingLong(Step::offset);

    /** At one instant, events come before files. */
    static final Comparator<Step> ORDER = Comparator.comparingLong(Step::time)
            .thenComparingLong(step -> step.job == null ? 0 : step.job.job())
            .thenComparingInt(Step::importId)
            .thenComparingLong(Step::loggedAt)
            .thenComparing(AT_ONE_INSTANT);

    enum Action {
        /** Gives the key values. */
        STATE,
        DELETE,
        /** Deletes the key if its import holds it; a file's sweep only if no other import lists it. */
        SWEEP,
        /** An import leaves the model, which deletes a key that lived only because that import listed it. */
        REMOVAL,
        /** Brings the key back if its import no longer holds it. */
        HOLD,
        /** Says nothing: a delete has taken the event back. */
        TAKEN_BACK
    }

    static Step of(Observation row, @Nullable FileJob job, long time) {
        Action action = switch (row.kind()) {
            case STATED, ADOPTED -> Action.STATE;
            case FILTERED -> Action.SWEEP;
            default -> Action.DELETE;
        };
        return new Step(
                action,
                time,
                row.importId(),
                job,
                Origin.NOT_LOGGED,
                row.position(),
                job != null && action == Action.SWEEP,
                row.partition(),
                row.offset(),
                row.origin(),
                row);
    }

    /** A step that a job implies. It lies at the job's time, after all of the job's rows. */
    static Step of(Action action, FileJob job) {
        return new Step(
                action, job.time(), job.importId(), job, Origin.NOT_LOGGED, null, false, 0, Long.MAX_VALUE, null, null);
    }

    static Step of(Truncation cut) {
        return new Step(
                Action.SWEEP,
                cut.time(),
                cut.importId(),
                null,
                Origin.NOT_LOGGED,
                cut.position(),
                false,
                cut.partition(),
                cut.offset(),
                cut.origin(),
                null);
    }

    static Step removal(int importId, long time) {
        return new Step(Action.REMOVAL, time, importId, null, Origin.NOT_LOGGED, null, false, 0, 0, null, null);
    }

    Step at(long newTime) {
        return at(newTime, loggedAt, position);
    }

    Step at(long newTime, long newLoggedAt, byte @Nullable [] newPosition) {
        return new Step(
                action,
                newTime,
                importId,
                job,
                newLoggedAt,
                newPosition,
                leaves,
                partition,
                offset,
                origin,
                observation);
    }

    Step leaving() {
        return new Step(action, time, importId, job, loggedAt, position, true, partition, offset, origin, observation);
    }

    Step takenBack() {
        return new Step(
                Action.TAKEN_BACK,
                time,
                importId,
                job,
                loggedAt,
                position,
                leaves,
                partition,
                offset,
                origin,
                observation);
    }

    boolean filtered() {
        return observation != null && observation.kind() == Observation.Kind.FILTERED;
    }

    /**
     * Whether the event has only Kafka's timestamp: a tombstone, or a filtered row that its {@code time} column doesn't
     * date, which is staged without a digest.
     */
    boolean undated() {
        return tombstone() || (filtered() && observation != null && observation.digest() == null);
    }

    boolean tombstone() {
        return observation != null && observation.kind() == Observation.Kind.TOMBSTONE;
    }
}
