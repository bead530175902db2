package dev.varve.importworker.stream.kafka;

import dev.varve.importworker.stream.event.ReceivedRecord;
import dev.varve.importworker.stream.state.SourcePartition;
import java.time.Duration;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;

/**
 * Reads a fixed range of each of some partitions: from its {@link SourcePartition#next} up to its
 * {@link SourcePartition#end}. It gives up if the cluster sends nothing for a while, so once {@link #hasNext} is false,
 * the caller must look whether anything {@linkplain #remaining remains}.
 */
public final class RangeReader implements AutoCloseable {
    private final PartitionCursor cursor;
    private final RecordBatchSize size;
    private final Duration patience;
    private List<SourcePartition> ranges;
    private Duration silence = Duration.ZERO;

    public RangeReader(SourceCluster cluster, List<SourcePartition> ranges, RecordBatchSize size, Duration patience) {
        this.cursor = new PartitionCursor(cluster);
        this.ranges = ranges;
        this.size = size;
        this.patience = patience;
    }

    /** How many offsets are still to be read. */
    public long remaining() {
        return ranges.stream()
                .mapToLong(range -> Math.max(0, range.end() - range.next()))
                .sum();
    }

    public boolean hasNext() {
        return remaining() > 0 && silence.compareTo(patience) <= 0;
    }

    /** The next records, which are none if none has arrived within a moment. */
    public RecordBatch next() {
        long start = System.nanoTime();
        RecordBatch batch = cursor.read(
                ranges.stream().filter(range -> range.next() < range.end()).toList(), size);
        silence = batch.nextOffsets().isEmpty() ? silence.plusNanos(System.nanoTime() - start) : Duration.ZERO;
        ranges = ranges.stream()
                .map(range -> range.at(batch.nextOffsets().getOrDefault(range, range.next())))
                .toList();
        List<ReceivedRecord> inRange = batch.records().stream()
                .filter(record -> record.offset() < record.partition().end())
                .toList();
        return new RecordBatch(inRange, batch.nextOffsets());
    }

    /** Moves each partition on to the first of those offsets that it has not passed, or else to its end. */
    void skipToNextOf(NavigableSet<Long> offsets) {
        ranges = ranges.stream()
                .map(range -> range.at(Objects.requireNonNullElse(offsets.ceiling(range.next()), range.end())))
                .toList();
    }

    @Override
    public void close() {
        cursor.close();
    }
}
