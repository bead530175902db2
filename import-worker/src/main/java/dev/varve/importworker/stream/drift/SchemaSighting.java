package dev.varve.importworker.stream.drift;

import dev.varve.importworker.stream.state.EventId;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * When and where an event with some schema happened. Schemas are compared in the source's order, and not in that of
 * their arrival, because partitions are read in any order and a replay repeats old events after new ones.
 *
 * @param micros the source's time, whatever the import's {@code time} says
 * @param snapshot whether a snapshot read the row, in which case the position is no place in the log
 */
@SuppressWarnings("ArrayRecordComponent") // never compared as a whole
public record SchemaSighting(long micros, byte @Nullable [] position, boolean snapshot, EventId eventId) {
    private static final long SECOND = TimeUnit.SECONDS.toMicros(1);

    /**
     * Either a later time or a later position is enough, since a clock may step back and a log may start anew. So each
     * of two sightings can be after the other.
     */
    boolean isAfter(SchemaSighting other) {
        if (micros > other.micros) {
            return true;
        }
        if (position != null && other.position != null && !snapshot && !other.snapshot) {
            int order = Arrays.compareUnsigned(position, other.position);
            if (order != 0) {
                return order > 0;
            }
        }
        return micros == other.micros
                && eventId.partitionId() == other.eventId.partitionId()
                && eventId.offset() > other.eventId.offset();
    }

    /**
     * Moved to the start of its second, since a binary log dates the changes that follow a snapshot in whole seconds.
     */
    SchemaSighting roundedDown() {
        return new SchemaSighting(micros - Math.floorMod(micros, SECOND), position, snapshot, eventId);
    }
}
