package dev.varve.fold.observation;

import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Where a complete snapshot of one table lies, in the source's time and in its topic.
 *
 * @param from the time of its earliest read, as {@code until} is that of its latest
 * @param offsets by partition, of its first and its last read there
 */
public record SnapshotWindow(long from, long until, Map<Integer, Offsets> offsets) {
    /** Both ends are included. */
    public record Offsets(long first, long last) {
        public Offsets span(Offsets other) {
            return new Offsets(Math.min(first, other.first), Math.max(last, other.last));
        }
    }

    /** Whether a record that could not be read may be one of the snapshot's: it lies among them, or next to them. */
    public boolean mayHold(int partition, long offset) {
        Offsets reads = offsets.get(partition);
        return reads != null && offset >= reads.first() - 1 && offset <= reads.last() + 1;
    }

    /**
     * Whether the event shows that its key existed at the time of the snapshot. One of the snapshot's reads does, even
     * if it was rejected. So does a change that follows the reads in the topic but has an earlier time, since clocks
     * step back.
     */
    public boolean has(Observation event) {
        if (event.kind() == Observation.Kind.KEPT) {
            return mayHold(event.partition(), event.offset());
        }
        long time = Origin.sourceTime(event.origin(), Objects.requireNonNull(event.time()));
        Offsets reads = offsets.get(event.partition());
        boolean fromFirstRead = reads != null && event.offset() >= reads.first();
        boolean amongReads = fromFirstRead && reads != null && event.offset() <= reads.last();
        return event.kind() == Observation.Kind.STATED
                && (amongReads || (time <= until && (time >= from || fromFirstRead)));
    }

    public static @Nullable SnapshotWindow fromBytes(byte @Nullable [] stored) {
        if (stored == null) {
            return null;
        }
        ByteBuffer bytes = ByteBuffer.wrap(stored);
        long from = bytes.getLong();
        long until = bytes.getLong();
        Map<Integer, Offsets> offsets = new TreeMap<>();
        while (bytes.hasRemaining()) {
            offsets.put(bytes.getInt(), new Offsets(bytes.getLong(), bytes.getLong()));
        }
        return new SnapshotWindow(from, until, offsets);
    }

    public static byte @Nullable [] toBytes(@Nullable SnapshotWindow window) {
        if (window == null) {
            return null;
        }
        ByteBuffer bytes = ByteBuffer.allocate(
                        2 * Long.BYTES + window.offsets.size() * (Integer.BYTES + 2 * Long.BYTES))
                .putLong(window.from)
                .putLong(window.until);
        new TreeMap<>(window.offsets)
                .forEach((partition, reads) ->
                        bytes.putInt(partition).putLong(reads.first()).putLong(reads.last()));
        return bytes.array();
    }
}
