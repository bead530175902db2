package dev.varve.importworker.stream.snapshot;

import dev.varve.importworker.stream.state.EventId;
import org.jspecify.annotations.Nullable;

/**
 * Reads of one snapshot of one table that follow each other in one partition. A read that is marked as the table's last
 * is a run of its own.
 *
 * @param tableId as in an {@code Origin}
 * @param from the source's time of the earliest read
 * @param until the source's time of the latest read
 * @param position the place in the source's log that all its reads have
 * @param starts whether its first read is marked as the table's first
 * @param ends whether it has the table's last read, be that marked or found by {@link TopicSnapshot#unmarkedEnd}
 */
@SuppressWarnings("ArrayRecordComponent") // told apart by partition and offset
public record SnapshotReadRun(
        String topic,
        long tableId,
        String tableName,
        int partitionId,
        long firstOffset,
        long lastOffset,
        long from,
        long until,
        byte @Nullable [] position,
        boolean starts,
        boolean ends) {
    EventId firstRead() {
        return new EventId(partitionId, firstOffset);
    }

    /** With one more read. */
    SnapshotReadRun extended(long offset, long time) {
        return new SnapshotReadRun(
                topic,
                tableId,
                tableName,
                partitionId,
                firstOffset,
                offset,
                Math.min(from, time),
                Math.max(until, time),
                position,
                starts,
                ends);
    }
}
