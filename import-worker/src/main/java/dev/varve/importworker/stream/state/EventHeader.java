package dev.varve.importworker.stream.state;

import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.Origin;
import dev.varve.fold.observation.SnapshotWindow;
import dev.varve.fold.observation.Truncation;
import dev.varve.platform.database.CopyWriter;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** An event without its key and values: all that it takes to put it in order, and to revise what it staged. */
@SuppressWarnings("ArrayRecordComponent") // told apart by their slots
public record EventHeader(
        int partitionId,
        long offset,
        Observation.Kind kind,
        long time,
        byte @Nullable [] position,
        boolean lifts,
        @Nullable UUID digest,
        @Nullable Origin origin) {

    public static final String COLUMNS = "lane, \"offset\", kind, micros, position, lifts, digest, origin";

    public EventId eventId() {
        return new EventId(partitionId, offset);
    }

    public boolean states() {
        return kind == Observation.Kind.STATED;
    }

    public EventHeader as(Observation.Kind other) {
        return new EventHeader(partitionId, offset, other, time, position, lifts, digest, origin);
    }

    public EventHeader inTable(long table) {
        return new EventHeader(
                partitionId,
                offset,
                kind,
                time,
                position,
                lifts,
                digest,
                origin == null ? Origin.of(table) : origin.inTable(table));
    }

    public EventHeader at(long otherTime) {
        return new EventHeader(partitionId, offset, kind, otherTime, position, lifts, digest, origin);
    }

    /** As a delete, which an update is to the key that its row leaves. */
    public EventHeader leaving() {
        return states() ? as(Observation.Kind.DELETED) : this;
    }

    public Observation of(int importId, String key, byte @Nullable [] values) {
        return of(0, importId, key, values);
    }

    public Observation of(long batch, int importId, String key, byte @Nullable [] values) {
        return new Observation(
                key, batch, importId, kind, time, partitionId, offset, position, lifts, digest, values, origin);
    }

    /** Takes back what this event staged for that key. */
    public Observation retraction(int importId, String key) {
        return as(Observation.Kind.ABSENT).of(importId, key, null);
    }

    /** {@code snapshot} is null for a truncate. */
    public Truncation truncation(int importId, @Nullable SnapshotWindow snapshot) {
        return new Truncation(importId, time, partitionId, offset, position, origin, snapshot);
    }

    public CopyWriter write(CopyWriter copy) {
        return copy.integer(partitionId)
                .bigint(offset)
                .smallint(kind.code())
                .bigint(time)
                .bytea(position)
                .bool(lifts)
                .uuid(digest)
                .bytea(Origin.toBytes(origin));
    }

    /** From the first columns of a row. */
    public static EventHeader read(ResultSet row) throws SQLException {
        return new EventHeader(
                row.getInt(1),
                row.getLong(2),
                Observation.Kind.of(row.getShort(3)),
                row.getLong(4),
                row.getBytes(5),
                row.getBoolean(6),
                (UUID) row.getObject(7),
                Origin.fromBytes(row.getBytes(8)));
    }
}
