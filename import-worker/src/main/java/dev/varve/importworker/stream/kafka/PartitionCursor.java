package dev.varve.importworker.stream.kafka;

import dev.varve.events.RawRecord;
import dev.varve.importworker.stream.event.ReceivedRecord;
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

/** A Kafka consumer that reads each partition from the offset that its caller gives. It serves one thread. */
public final class PartitionCursor implements AutoCloseable {
    private static final Duration FIRST_WAIT = Duration.ofMillis(200);
    private static final Duration NEXT_WAIT = Duration.ofMillis(100);

    private final Consumer<byte[], byte[]> consumer;
    private final Map<TopicPartition, SourcePartition> assigned = new HashMap<>();

    /** Where the consumer stands, by the id of the partition. */
    private final Map<Integer, Long> positions = new HashMap<>();

    public PartitionCursor(SourceCluster cluster) {
        this.consumer = cluster.consumer();
    }

    /**
     * Reads those partitions, each from its {@link SourcePartition#next} on. Returns what arrives within a moment,
     * which may be nothing. While there is a backlog, it reads on until the batch has about that size.
     */
    public RecordBatch read(List<SourcePartition> partitions, RecordBatchSize size) {
        moveTo(partitions);
        List<ReceivedRecord> records = new ArrayList<>();
        long bytes = 0;
        ConsumerRecords<byte[], byte[]> polled = consumer.poll(FIRST_WAIT);
        while (true) {
            for (TopicPartition topicPartition : polled.partitions()) {
                SourcePartition partition = Objects.requireNonNull(assigned.get(topicPartition));
                for (ConsumerRecord<byte[], byte[]> record : polled.records(topicPartition)) {
                    records.add(new ReceivedRecord(partition, record.offset(), raw(record)));
                    bytes += record.serializedKeySize() + record.serializedValueSize();
                }
            }
            if (polled.isEmpty() || records.size() >= size.records() || bytes >= size.bytes() || !hasBacklog()) {
                break;
            }
            polled = consumer.poll(NEXT_WAIT);
        }
        Map<SourcePartition, Long> nextOffsets = new HashMap<>();
        assigned.forEach((topicPartition, partition) -> {
            long position = consumer.position(topicPartition);
            positions.put(partition.id(), position);
            if (position != partition.next()) {
                nextOffsets.put(partition, position);
            }
        });
        return new RecordBatch(records, nextOffsets);
    }

    @Override
    public void close() {
        boolean interrupted = Thread.interrupted(); // or closing would throw
        consumer.close(CloseOptions.timeout(Duration.ZERO));
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Seeks only where it must, since a seek throws away what the consumer has fetched ahead. */
    private void moveTo(List<SourcePartition> partitions) {
        assigned.clear();
        partitions.forEach(partition -> assigned.put(partition.topicPartition(), partition));
        if (!consumer.assignment().equals(assigned.keySet())) {
            consumer.assign(assigned.keySet());
        }
        Map<Integer, Long> earlier = Map.copyOf(positions);
        positions.clear();
        for (SourcePartition partition : partitions) {
            if (!Objects.equals(earlier.get(partition.id()), partition.next())) {
                consumer.seek(partition.topicPartition(), partition.next());
            }
            positions.put(partition.id(), partition.next());
        }
    }

    private boolean hasBacklog() {
        return assigned.keySet().stream()
                .anyMatch(partition -> consumer.currentLag(partition).orElse(0) > 0);
    }

    private static RawRecord raw(ConsumerRecord<byte[], byte[]> record) {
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
