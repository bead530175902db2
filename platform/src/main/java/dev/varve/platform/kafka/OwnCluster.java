package dev.varve.platform.kafka;

import dev.varve.core.message.Topic;
import dev.varve.platform.work.Retry;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.common.annotation.Identifier;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.interceptor.Interceptor;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.TopicExistsException;
import org.jspecify.annotations.Nullable;

/** The Kafka cluster that holds Varve's own topics, which each service creates before it subscribes. */
@Singleton
public class OwnCluster {
    /** The largest message on Varve's own topics. */
    public static final int MESSAGE_BYTES = 32 << 20;

    private final Map<String, Object> settings;

    OwnCluster(@Identifier("default-kafka-broker") Map<String, Object> settings) {
        this.settings = settings;
    }

    /** How any client reaches the cluster, as a copy to add to. */
    public Map<String, Object> connection() {
        Map<String, Object> connection = new HashMap<>(settings);
        connection.keySet().retainAll(AdminClientConfig.configNames());
        return connection;
    }

    /** A topic with the cluster's default replication; without a retention it is compacted. */
    public static NewTopic topic(String name, int partitions, @Nullable Duration retention) {
        Map<String, String> configs = new HashMap<>();
        configs.put(TopicConfig.MAX_MESSAGE_BYTES_CONFIG, Integer.toString(MESSAGE_BYTES));
        if (retention == null) {
            configs.put(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT);
        } else {
            configs.put(TopicConfig.RETENTION_MS_CONFIG, Long.toString(retention.toMillis()));
            // Only closed segments expire, so a quiet topic would keep its messages for a week more.
            configs.put(TopicConfig.SEGMENT_MS_CONFIG, Long.toString(retention.toMillis() / 4));
        }
        return new NewTopic(name, Optional.of(partitions), Optional.empty()).configs(configs);
    }

    /** Creates those of the topics that are missing. */
    public void create(Collection<NewTopic> topics) throws ExecutionException, InterruptedException {
        try (Admin admin = Admin.create(connection())) {
            for (KafkaFuture<Void> created : admin.createTopics(topics).values().values()) {
                try {
                    created.get();
                } catch (ExecutionException e) {
                    if (!(e.getCause() instanceof TopicExistsException)) {
                        throw e;
                    }
                }
            }
        }
    }

    void start(@Observes @Priority(Interceptor.Priority.LIBRARY_BEFORE - 1) StartupEvent event)
            throws InterruptedException {
        Retry.untilDone(
                "creating Varve's topics",
                () -> create(Arrays.stream(Topic.values())
                        .map(topic -> topic(topic.kafkaName(), topic.partitions(), topic.retention()))
                        .toList()));
    }
}
