package dev.varve.importworker.capture.topic;

import dev.varve.importworker.capture.engine.ConnectJson;
import dev.varve.importworker.capture.state.CapturedTable;
import dev.varve.importworker.capture.state.Deadline;
import dev.varve.importworker.capture.state.OwnedCaptureStore;
import dev.varve.platform.kafka.OwnCluster;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.connect.errors.DataException;

/** Manages the topics of one source's tables. Each has one partition, which keeps a truncate in order with all rows. */
public final class CaptureTopicAdmin implements AutoCloseable {
    private static final Duration RETENTION = Duration.ofDays(7);
    private static final Duration POLL = Duration.ofMillis(200);
    private static final Duration METADATA_DELAY = Duration.ofMillis(50);
    private static final Duration LONGEST_METADATA_DELAY = Duration.ofSeconds(30);

    private final OwnCluster cluster;
    private final Admin admin;
    private final OwnedCaptureStore owned;
    private final LivingKeyStore keys;
    private final ConnectJson json = new ConnectJson();

    public CaptureTopicAdmin(OwnCluster cluster, OwnedCaptureStore owned) {
        this.owned = owned;
        this.keys = new LivingKeyStore(owned.handle(), LivingKeyStore.PAGE_SIZE);
        this.cluster = cluster;
        this.admin = Admin.create(cluster.connection());
    }

    public CaptureTopicWriter writer() {
        return new CaptureTopicWriter(cluster, keys);
    }

    /**
     * Brings a table's living keys up to the end of its topic. After Varve's database is restored, the topic has rows that
     * the stored keys lack. If the source's log is lost too, the next snapshot must know those keys to delete them.
     */
    public void replayKeys(CapturedTable table) throws ExecutionException, InterruptedException {
        ensure(List.of(table.topic()));
        long end = end(table.topic());
        TopicPartition partition = new TopicPartition(table.topic(), 0);
        Map<String, Object> settings = cluster.connection();
        // The snapshot's offset may have expired.
        settings.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
        try (var consumer = new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            consumer.assign(List.of(partition));
            consumer.seek(partition, Math.min(table.snapshotOffset(), end));
            while (consumer.position(partition) < end) {
                LivingKeyChanges changes = new LivingKeyChanges(json, table, true);
                for (var event : consumer.poll(POLL)) {
                    try {
                        changes.note(json.read(event.key(), event.value()));
                    } catch (DataException tooLarge) {
                        // The topic has only a note in place of this row, so the row has reached no entity.
                    }
                }
                changes.save(keys);
            }
        }
    }

    /**
     * Creates the topics that are missing, and returns Kafka's id of each. A topic that was created again has a new id.
     */
    public Map<String, String> ensure(List<String> topics) throws ExecutionException, InterruptedException {
        Deadline end = Deadline.in(LONGEST_METADATA_DELAY);
        while (true) {
            try {
                Map<String, String> ids = new HashMap<>();
                admin.describeTopics(topics)
                        .allTopicNames()
                        .get()
                        .forEach((name, topic) -> ids.put(name, topic.topicId().toString()));
                return ids;
            } catch (ExecutionException e) {
                if (!(e.getCause() instanceof UnknownTopicOrPartitionException) || end.passed()) {
                    throw e;
                }
            }
            cluster.create(topics.stream()
                    .map(topic -> new OwnCluster.TopicSpec(topic, 1, RETENTION))
                    .toList());
            Thread.sleep(METADATA_DELAY.toMillis());
        }
    }

    public long start(String topic) throws ExecutionException, InterruptedException {
        return offset(topic, OffsetSpec.earliest());
    }

    public long end(String topic) throws ExecutionException, InterruptedException {
        return offset(topic, OffsetSpec.latest());
    }

    private long offset(String topic, OffsetSpec which) throws ExecutionException, InterruptedException {
        TopicPartition partition = new TopicPartition(topic, 0);
        return admin.listOffsets(Map.of(partition, which))
                .partitionResult(partition)
                .get()
                .offset();
    }

    /** Ends a table's capture: deletes its topic, and then all that is stored about it. */
    public void delete(CapturedTable table) throws ExecutionException, InterruptedException {
        try {
            admin.deleteTopics(List.of(table.topic())).all().get();
        } catch (ExecutionException e) {
            if (!(e.getCause() instanceof UnknownTopicOrPartitionException)) {
                throw e;
            }
        }
        owned.inTransaction(() -> {
            keys.clear(table);
            owned.tables().remove(table);
        });
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }
}
