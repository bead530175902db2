package dev.varve.importworker.stream.kafka;

import dev.varve.importworker.stream.event.DatedEvent;
import dev.varve.importworker.stream.event.DatedEventReader;
import dev.varve.importworker.stream.event.ReceivedRecord;
import dev.varve.importworker.stream.state.SourcePartition;
import dev.varve.model.error.Refusal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.apache.kafka.common.errors.TimeoutException;

/** Looks again at events that an import has read. */
public final class EarlierRecords {
    private static final int EVENTS_A_PARTITION = 1_000;
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private EarlierRecords() {}

    /** The last ones, for what was not noted of them before an upgrade; in order, as far as the topic holds them. */
    public static void read(
            SourceCluster cluster, SourcePartition lane, DatedEventReader arrivals, Consumer<DatedEvent> reader)
            throws InterruptedException {
        Map<String, TopicExtent> extents = cluster.extents(Set.of(lane.topic()));
        TopicExtent extent = extents.getOrDefault(lane.topic(), TopicExtent.MISSING);
        if (extent.problem() != null) {
            throw new Refusal(extent.problem());
        }
        long offset = extent.partitions().stream()
                .filter(partition -> partition.number() == lane.partition())
                .mapToLong(partition -> Math.max(partition.start(), lane.next() - EVENTS_A_PARTITION))
                .findFirst()
                .orElse(lane.next());
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        try (PartitionCursor cursor = new PartitionCursor(cluster)) {
            while (offset < lane.next()) {
                if (System.nanoTime() > deadline) {
                    throw new Refusal("The topic " + lane.topic() + " gives no records. Check its cluster.");
                }
                SourcePartition from = lane.at(offset);
                cursor.moveTo(List.of(from));
                PartitionCursor.Pull pull = cursor.pull(PartitionCursor.Size.SMALL);
                arrivals.of(pull.deliveries().stream()
                                .filter(delivery -> delivery.offset() < lane.next())
                                .toList())
                        .forEach(reader);
                offset = pull.offsets().getOrDefault(from, offset);
            }
        }
    }

    /** The records at those offsets that the topic still holds. A cluster that can't be read counts as an outage. */
    public static List<ReceivedRecord> fetch(SourceCluster cluster, SourcePartition lane, List<Long> offsets)
            throws InterruptedException {
        if (offsets.isEmpty()) {
            return List.of();
        }
        TopicExtent extent = cluster.extents(Set.of(lane.topic())).getOrDefault(lane.topic(), TopicExtent.MISSING);
        if (extent.problem() != null) {
            throw new TimeoutException(extent.problem());
        }
        NavigableSet<Long> wanted = new TreeSet<>();
        extent.partitions().stream()
                .filter(partition ->
                        partition.number() == lane.partition() && extent.id().equals(lane.topicId()))
                .forEach(partition -> offsets.stream()
                        .filter(offset -> offset >= partition.start() && offset < partition.end())
                        .forEach(wanted::add));
        List<ReceivedRecord> found = new ArrayList<>();
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        try (PartitionCursor cursor = new PartitionCursor(cluster)) {
            while (!wanted.isEmpty()) {
                SourcePartition from = lane.at(wanted.first());
                cursor.moveTo(List.of(from));
                PartitionCursor.Pull pull = cursor.pull(PartitionCursor.Size.SMALL);
                pull.deliveries().stream()
                        .filter(delivery -> wanted.contains(delivery.offset()))
                        .forEach(found::add);
                wanted.headSet(pull.offsets().getOrDefault(from, from.next())).clear();
                if (!pull.offsets().isEmpty()) {
                    deadline = System.nanoTime() + PATIENCE.toNanos();
                } else if (System.nanoTime() > deadline) {
                    throw new TimeoutException("The topic " + lane.topic() + " gives no records.");
                }
            }
        }
        return found;
    }
}
