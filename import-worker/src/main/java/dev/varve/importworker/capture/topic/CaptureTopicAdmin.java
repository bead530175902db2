package dev.varve.importworker.capture.topic;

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
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Creates, measures and deletes captured tables' topics. One partition keeps a truncate in order with all rows. */
public final class CaptureTopicAdmin implements AutoCloseable {
    private static final Duration RETENTION = Duration.ofDays(7);
    private static final Duration METADATA_DELAY = Duration.ofMillis(50);
    private static final Duration LONGEST_METADATA_DELAY = Duration.ofSeconds(30);

    private final OwnCluster cluster;
    private final Admin admin;

    public CaptureTopicAdmin(OwnCluster cluster) {
        this.cluster = cluster;
        this.admin = Admin.create(cluster.connection());
    }

    public CaptureTopicWriter writer(OwnedCaptureStore owned) {
        return new CaptureTopicWriter(cluster, owned.keys());
    }

    /** It goes on at a topic's start from an offset that has expired. */
    Consumer<byte[], byte[]> consumer() {
        Map<String, Object> settings = cluster.connection();
        settings.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
        return new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    /** Creates those that are missing, and returns each one's id. */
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

    public void delete(String topic) throws ExecutionException, InterruptedException {
        try {
            admin.deleteTopics(List.of(topic)).all().get();
        } catch (ExecutionException e) {
            if (!(e.getCause() instanceof UnknownTopicOrPartitionException)) {
                throw e;
            }
        }
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }
}
