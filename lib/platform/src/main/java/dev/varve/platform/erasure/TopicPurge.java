package dev.varve.platform.erasure;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Maps;
import dev.varve.platform.failure.Failures;
import dev.varve.platform.kafka.OwnCluster;
import dev.varve.platform.outbox.OutboxRecordFormat;
import dev.varve.protocol.message.Topic;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.serialization.StringDeserializer;

/**
 * Deletes the records of Varve's own topics that may hold an erased key: the expression batches, and the whole messages
 * that the first release wrote. Kafka deletes only from a partition's start, so other records go with them.
 */
@Singleton
public class TopicPurge {
    private static final String EXPRESSION_WORKERS = "varve-expression-workers";

    /** How long the expression workers get to answer the requests that are under way. They commit each second. */
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private static final Duration PAUSE = Duration.ofMillis(50);

    private final OwnCluster cluster;

    public TopicPurge(OwnCluster cluster) {
        this.cluster = cluster;
    }

    /**
     * Deletes the records, and returns a warning about each kind that it had to leave.
     *
     * @param quotesKey whether the JSON of a load log quotes the key. Users subscribe to load logs, so only those go,
     * with the records before them.
     */
    public List<String> run(Predicate<String> quotesKey) throws ExecutionException, InterruptedException {
        Map<String, Object> settings = cluster.connection();
        settings.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, (int) PAUSE.toMillis());
        settings.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
        List<String> warnings = new ArrayList<>();
        try (Admin admin = Admin.create(cluster.connection());
                var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
            Map<TopicPartition, Long> before = wholeMessages(consumer, quotesKey);
            before.putAll(answeredRequests(admin, consumer, warnings));
            // A question or a reply that is lost here is asked for again.
            before.putAll(offsets(
                    admin,
                    partitions(consumer, Topic.EXPRESSION_RESULTS, Topic.QUESTIONS, Topic.ANSWERS),
                    OffsetSpec.latest()));
            admin.deleteRecords(Maps.transformValues(before, RecordsToDelete::beforeOffset))
                    .all()
                    .get();
        } catch (ExecutionException e) {
            if (!(e.getCause() instanceof AuthorizationException || e.getCause() instanceof PolicyViolationException)) {
                throw e;
            }
            warnings.add("Kafka refused to delete records (" + Failures.summary(e) + "), so Varve's topics may hold"
                    + " the key until their retention ends. Let Varve's user delete from them, and forget it again.");
        }
        return warnings;
    }

    /**
     * For each partition, the offset below which the first release's whole messages are deleted. They all precede the
     * records with a reference, and the outboxes have resent those that still matter.
     */
    private static Map<TopicPartition, Long> wholeMessages(
            Consumer<String, String> consumer, Predicate<String> quotesKey) {
        Set<TopicPartition> unread =
                new HashSet<>(partitions(consumer, Topic.JOBS, Topic.JOB_REPORTS, Topic.LOAD_LOGS));
        consumer.assign(unread);
        Map<TopicPartition, Long> ends = consumer.endOffsets(unread);
        Map<TopicPartition, Long> before = new HashMap<>();
        while (!unread.isEmpty()) {
            for (ConsumerRecord<String, String> record : consumer.poll(PAUSE)) {
                TopicPartition partition = new TopicPartition(record.topic(), record.partition());
                String text = Objects.requireNonNullElse(record.value(), "");
                if (text.contains(OutboxRecordFormat.REFERENCE)) {
                    unread.remove(partition);
                    consumer.pause(List.of(partition));
                } else if (unread.contains(partition)
                        && (!record.topic().equals(Topic.LOAD_LOGS.kafkaName()) || quotesKey.test(text))) {
                    before.put(partition, record.offset() + 1);
                }
            }
            unread.removeIf(partition -> consumer.position(partition) >= ends.getOrDefault(partition, 0L));
        }
        return before;
    }

    /**
     * For each partition, the offset below which all expression requests are answered. Deleting an unanswered one would
     * hold up its job until the request is sent again.
     */
    private static Map<TopicPartition, Long> answeredRequests(
            Admin admin, Consumer<String, String> consumer, List<String> warnings)
            throws ExecutionException, InterruptedException {
        List<TopicPartition> partitions = partitions(consumer, Topic.EXPRESSION_REQUESTS);
        Map<TopicPartition, Long> ends = offsets(admin, partitions, OffsetSpec.latest());
        Map<TopicPartition, Long> answered = new HashMap<>(offsets(admin, partitions, OffsetSpec.earliest()));
        Stopwatch waiting = Stopwatch.createStarted();
        while (!answered.equals(ends)) {
            if (waiting.elapsed().compareTo(PATIENCE) > 0) {
                warnings.add("The expression worker is behind, and its open requests may hold the key for an hour."
                        + " Forget it again once the worker has caught up.");
                break;
            }
            Thread.sleep(PAUSE.toMillis());
            Map<TopicPartition, OffsetAndMetadata> committed = admin.listConsumerGroupOffsets(EXPRESSION_WORKERS)
                    .partitionsToOffsetAndMetadata()
                    .get();
            ends.forEach((partition, end) -> {
                OffsetAndMetadata reached = committed.get(partition);
                answered.merge(partition, reached == null ? 0 : Math.min(reached.offset(), end), Math::max);
            });
        }
        return answered;
    }

    private static Map<TopicPartition, Long> offsets(Admin admin, List<TopicPartition> partitions, OffsetSpec which)
            throws ExecutionException, InterruptedException {
        return Maps.transformValues(
                admin.listOffsets(Maps.toMap(partitions, partition -> which))
                        .all()
                        .get(),
                found -> found.offset());
    }

    private static List<TopicPartition> partitions(Consumer<?, ?> consumer, Topic... topics) {
        return Stream.of(topics)
                .flatMap(topic -> consumer.partitionsFor(topic.kafkaName()).stream())
                .map(partition -> new TopicPartition(partition.topic(), partition.partition()))
                .toList();
    }
}
