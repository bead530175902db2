package dev.varve.importworker.stream.read;

import dev.varve.platform.failure.Retry;
import dev.varve.platform.kafka.OwnCluster;
import dev.varve.protocol.message.Topic;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * Spreads the streams' partitions over the import workers.
 *
 * <p>The workers form one consumer group on an empty topic of Varve's own. Each partition of that topic stands for a
 * <em>share</em> of the work, and each source partition falls into one share. So a new import or topic needs no
 * rebalance, and no group is created on a user's cluster.
 */
@Singleton
class PartitionAssignment implements ConsumerRebalanceListener {
    private static final Topic TOPIC = Topic.STREAM_SHARES;

    /**
     * The shares of other workers. Until the group has assigned them, this worker reads everything, so after a crash it
     * needn't wait for its earlier session to time out. If two workers read one partition, that only wastes work: the
     * slower one finds that the stored offset has moved, and can't commit.
     */
    private final Set<Integer> others = ConcurrentHashMap.newKeySet();

    private final OwnCluster cluster;

    PartitionAssignment(OwnCluster cluster) {
        this.cluster = cluster;
    }

    boolean owns(int importId, int partition) {
        return !others.contains(Math.floorMod(importId + partition, TOPIC.partitions()));
    }

    /** Keeps this worker in the group until the thread is interrupted. */
    void stayInGroup() throws InterruptedException {
        Map<String, Object> settings = cluster.connection();
        settings.put(ConsumerConfig.GROUP_ID_CONFIG, "varve-import-streams");
        settings.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
        settings.put(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, 6000);
        settings.put(ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG, 1000);
        Retry.untilDone("sharing streams with other workers", () -> {
            Consumer<byte[], byte[]> member =
                    new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
            try {
                member.subscribe(List.of(TOPIC.kafkaName()), this);
                while (true) {
                    member.poll(Duration.ofSeconds(10));
                    member.pause(member.assignment()); // there is nothing to fetch
                }
            } catch (InterruptException e) {
                Thread.interrupted(); // or closing could not leave the group
                throw new InterruptedException();
            } finally {
                member.close(CloseOptions.timeout(Duration.ofSeconds(1)));
            }
        });
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
        for (int share = 0; share < TOPIC.partitions(); share++) {
            if (partitions.contains(new TopicPartition(TOPIC.kafkaName(), share))) {
                others.remove(share);
            } else {
                others.add(share);
            }
        }
    }

    /** Reading goes on through a rebalance, which ends by naming all of this worker's shares. */
    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {}
}
