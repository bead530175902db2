package dev.varve.fold.observation;

import org.jspecify.annotations.Nullable;

/**
 * A truncated source table: it deletes every key that its import holds from that table then. A complete snapshot is
 * staged as a truncation that spares the keys which the snapshot has, at the partition and offset of its last read.
 *
 * @param origin null where it was staged before Varve recorded origins; it then concerns every table
 * @param snapshot null for a truncate
 */
@SuppressWarnings("ArrayRecordComponent") // never compared as a whole
public record Truncation(
        int importId,
        long time,
        int partition,
        long offset,
        byte @Nullable [] position,
        @Nullable Origin origin,
        @Nullable SnapshotWindow snapshot) {}
