package dev.varve.importworker.stream.state;

import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.Origin;
import dev.varve.fold.observation.SnapshotWindow;
import dev.varve.fold.observation.Truncation;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * An event without its key and values: all that it takes to put it in order, and to revise what it staged. The
 * components are those of an {@link Observation}.
 */
@SuppressWarnings("ArrayRecordComponent") // told apart by their ids
public record EventHeader(
        int partitionId,
        long offset,
        Observation.Kind kind,
        long time,
        byte @Nullable [] position,
        boolean lifts,
        @Nullable UUID digest,
        @Nullable Origin origin) {
    /** For a truncate or a complete snapshot, which deletes rows of a whole table. */
    public static EventHeader ofAllRows(EventId id, long time, byte @Nullable [] position, @Nullable Origin origin) {
        return new EventHeader(
                id.partitionId(), id.offset(), Observation.Kind.DELETED, time, position, true, null, origin);
    }

    public EventId eventId() {
        return new EventId(partitionId, offset);
    }

    /** Whether the event states a row, as a create, an update or a snapshot's read does. */
    public boolean states() {
        return kind == Observation.Kind.STATED;
    }

    public EventHeader as(Observation.Kind other) {
        return new EventHeader(partitionId, offset, other, time, position, lifts, digest, origin);
    }

    /** An update that moves its row to another key is also a delete, of the key that the row leaves. */
    public EventHeader asDelete() {
        return states() ? as(Observation.Kind.DELETED) : this;
    }

    public EventHeader inTable(long table) {
        Origin withTable = origin == null ? Origin.of(table) : origin.inTable(table);
        return new EventHeader(partitionId, offset, kind, time, position, lifts, digest, withTable);
    }

    public EventHeader at(long otherTime) {
        return new EventHeader(partitionId, offset, kind, otherTime, position, lifts, digest, origin);
    }

    /** What the event says of that key. The batch gets its number when it is written. */
    public Observation observation(int importId, String key, byte @Nullable [] values) {
        return observation(0, importId, key, values);
    }

    public Observation observation(long batch, int importId, String key, byte @Nullable [] values) {
        return new Observation(
                key, batch, importId, kind, time, partitionId, offset, position, lifts, digest, values, origin, 0);
    }

    /** Takes back what this event staged for that key. */
    public Observation retraction(int importId, String key) {
        return as(Observation.Kind.ABSENT).observation(importId, key, null);
    }

    /** Deletes all keys of the event's table or, given a complete snapshot, those that the snapshot lacks. */
    public Truncation truncation(int importId, @Nullable SnapshotWindow snapshot) {
        return new Truncation(importId, time, partitionId, offset, position, origin, snapshot);
    }
}
