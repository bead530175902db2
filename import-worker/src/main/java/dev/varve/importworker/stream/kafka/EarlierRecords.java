package dev.varve.importworker.stream.kafka;

import dev.varve.importworker.stream.event.ReceivedRecord;
import dev.varve.importworker.stream.state.SourcePartition;
import dev.varve.model.error.Refusal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.function.Consumer;
import org.apache.kafka.common.errors.TimeoutException;

/** Fetches records again that an import has read before, as far as their topic still holds them. */
public final class EarlierRecords {
    private static final int LATEST_RECORDS = 1_000;
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private EarlierRecords() {}

    /** See {@link TopicLookup#forLatestRecords}. */
    static void latest(SourceCluster cluster, SourcePartition partition, Consumer<List<ReceivedRecord>> use)
            throws InterruptedException {
        long from = cluster.extent(partition.topic())
                .orRefuse()
                .partition(partition.partition())
                .map(held -> Math.max(held.start(), partition.next() - LATEST_RECORDS))
                .orElse(partition.next());
        SourcePartition range = partition.at(from).endingAt(partition.next());
        try (RangeReader reader = new RangeReader(cluster, List.of(range), RecordBatchSize.SMALL, PATIENCE)) {
            while (reader.hasNext()) {
                use.accept(reader.next().records());
            }
            if (reader.remaining() > 0) {
                throw new Refusal("The topic " + partition.topic() + " gives no records. Check its cluster.");
            }
        }
    }

    /**
     * The records at those offsets.
     *
     * @throws TimeoutException if the cluster can't be read, which counts as an outage and is waited for
     */
    public static List<ReceivedRecord> at(SourceCluster cluster, SourcePartition partition, NavigableSet<Long> offsets)
            throws InterruptedException {
        TopicExtent extent = cluster.extent(partition.topic());
        if (extent.problem() != null) {
            throw new TimeoutException(extent.problem());
        }
        List<ReceivedRecord> found = new ArrayList<>();
        List<SourcePartition> range = extent.stillHeld(partition).stream().toList();
        try (RangeReader reader = new RangeReader(cluster, range, RecordBatchSize.SMALL, PATIENCE)) {
            for (reader.skipToNextOf(offsets); reader.hasNext(); reader.skipToNextOf(offsets)) {
                reader.next().records().stream()
                        .filter(record -> offsets.contains(record.offset()))
                        .forEach(found::add);
            }
            if (reader.remaining() > 0) {
                throw new TimeoutException("The topic " + partition.topic() + " gives no records.");
            }
        }
        return found;
    }
}
