package dev.varve.importworker.stream.kafka;

import com.google.common.collect.Iterables;
import dev.varve.events.RawRecord;
import dev.varve.importworker.stream.event.ReceivedRecord;
import dev.varve.importworker.stream.state.EventId;
import dev.varve.importworker.stream.state.SourcePartition;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;

/** Reads lanes from the offsets that they name. */
public final class PartitionCursor implements AutoCloseable {
    private static final Duration FIRST_WAIT = Duration.ofMillis(200);
    private static final Duration NEXT_WAIT = Duration.ofMillis(100);

    /** A batch ends at the first of the two that it reaches. */
    public record Size(int rows, long bytes) {
        public static final Size LARGE = new Size(20_000, 16 << 20);
        public static final Size SMALL = new Size(1_000, 1 << 20);
    }

    /** {@code offsets} says where each lane that moved goes on, which may be past transaction markers. */
    public record Pull(List<ReceivedRecord> deliveries, Map<SourcePartition, Long> offsets) {
        /** Without the delivery at that slot and all after it. */
        public Pull before(EventId slot) {
            int index =
                    Iterables.indexOf(deliveries, delivery -> delivery.eventId().equals(slot));
            Map<SourcePartition, Long> cut = new HashMap<>(offsets);
            deliveries
                    .subList(index, deliveries.size())
                    .forEach(delivery -> cut.merge(delivery.partition(), delivery.offset(), Math::min));
            return new Pull(deliveries.subList(0, index), cut);
        }

        /** Without the delivery at that slot and the later ones of its lane. */
        public Pull endingLaneAt(EventId slot) {
            Map<SourcePartition, Long> cut = new HashMap<>(offsets);
            cut.replaceAll((lane, next) -> lane.id() == slot.partitionId() ? slot.offset() : next);
            return new Pull(
                    deliveries.stream()
                            .filter(delivery -> delivery.partition().id() != slot.partitionId()
                                    || delivery.offset() < slot.offset())
                            .toList(),
                    cut);
        }
    }

    private final Consumer<byte[], byte[]> consumer;
    private final Map<TopicPartition, SourcePartition> lanes = new HashMap<>();
    private final Map<Integer, Long> positions = new HashMap<>();

    public PartitionCursor(SourceCluster cluster) {
        this.consumer = cluster.consumer();
    }

    /** Seeks only where it must, since that throws away what was fetched ahead. */
    public void moveTo(List<SourcePartition> next) {
        lanes.clear();
        next.forEach(lane -> lanes.put(lane.topicPartition(), lane));
        if (!consumer.assignment().equals(lanes.keySet())) {
            consumer.assign(lanes.keySet());
        }
        Map<Integer, Long> earlier = Map.copyOf(positions);
        positions.clear();
        for (SourcePartition lane : next) {
            if (!Objects.equals(earlier.get(lane.id()), lane.next())) {
                consumer.seek(lane.topicPartition(), lane.next());
            }
            positions.put(lane.id(), lane.next());
        }
    }

    /** Whatever comes within a moment, and under a backlog more, up to about that size. */
    public Pull pull(Size size) {
        List<ReceivedRecord> deliveries = new ArrayList<>();
        Map<SourcePartition, Long> offsets = new HashMap<>();
        long bytes = 0;
        ConsumerRecords<byte[], byte[]> records = consumer.poll(FIRST_WAIT);
        while (true) {
            for (TopicPartition partition : records.partitions()) {
                SourcePartition lane = Objects.requireNonNull(lanes.get(partition));
                for (ConsumerRecord<byte[], byte[]> record : records.records(partition)) {
                    deliveries.add(new ReceivedRecord(lane, record.offset(), raw(record)));
                    bytes += record.serializedKeySize() + record.serializedValueSize();
                }
            }
            if (records.isEmpty() || deliveries.size() >= size.rows() || bytes >= size.bytes() || !behind()) {
                break;
            }
            records = consumer.poll(NEXT_WAIT);
        }
        lanes.forEach((partition, lane) -> {
            long position = consumer.position(partition);
            positions.put(lane.id(), position);
            if (position != lane.next()) {
                offsets.put(lane, position);
            }
        });
        return new Pull(deliveries, offsets);
    }

    private boolean behind() {
        return lanes.keySet().stream()
                .anyMatch(partition -> consumer.currentLag(partition).orElse(0) > 0);
    }

    @Override
    public void close() {
        boolean interrupted = Thread.interrupted();
        consumer.close(CloseOptions.timeout(Duration.ZERO));
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    static RawRecord raw(ConsumerRecord<byte[], byte[]> record) {
        Header[] all = record.headers().toArray();
        Map<String, byte[]> headers = all.length == 0 ? Map.of() : new HashMap<>();
        for (Header header : all) {
            if (header.value() != null) {
                headers.put(header.key(), header.value());
            }
        }
        return new RawRecord(record.key(), record.value(), headers, record.timestamp());
    }
}
