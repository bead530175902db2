package dev.varve.platform.kafka;

import dev.varve.platform.concurrent.VitalThreads;
import dev.varve.platform.failure.Retry;
import dev.varve.protocol.message.Topic;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.jspecify.annotations.Nullable;

/**
 * Hands each record of a reply topic to the thread that waits for its key. Every process that asks reads the whole
 * topic.
 *
 * <p>A request's latency is why this is not SmallRye's {@code KafkaRequestReply}. That starts to wait for a reply only
 * once it has seen Kafka acknowledge the request, and drops a reply that comes sooner; the job would then stand still
 * until its request expires, for 30 s or more. {@code SmallRyeLimitsTest} shows this. Here a {@link Mailbox} is opened
 * before the request is sent, and also takes the reply to an earlier copy of a request that was sent again.
 */
public final class ReplyListener implements AutoCloseable {
    private final OwnCluster cluster;
    private final Topic topic;
    private final Thread reader;
    private final CountDownLatch listening = new CountDownLatch(1);
    private final Map<String, Mailbox> mailboxes = new ConcurrentHashMap<>();

    /** Where the reply to one request arrives. */
    public final class Mailbox implements AutoCloseable {
        private final String id = UUID.randomUUID().toString();
        private final BlockingQueue<byte[]> reply = new ArrayBlockingQueue<>(1);

        /** The key of the request and of its reply. */
        public String id() {
            return id;
        }

        public byte @Nullable [] await(Duration timeout) throws InterruptedException {
            return reply.poll(timeout.toNanos(), TimeUnit.NANOSECONDS);
        }

        @Override
        public void close() {
            mailboxes.remove(id);
        }
    }

    public ReplyListener(OwnCluster cluster, Topic topic) {
        this.cluster = cluster;
        this.topic = topic;
        String name = topic.kafkaName();
        reader = VitalThreads.newThread(
                name, "the reader of " + name, () -> Retry.untilDone("reading " + name, this::read));
        reader.start();
    }

    /** Send a request only once this is true, or its reply may be missed. */
    boolean listening() {
        return listening.getCount() == 0;
    }

    public boolean awaitListening(Duration timeout) throws InterruptedException {
        return listening.await(timeout.toNanos(), TimeUnit.NANOSECONDS);
    }

    public Mailbox open() {
        Mailbox mailbox = new Mailbox();
        mailboxes.put(mailbox.id, mailbox);
        return mailbox;
    }

    private void read() {
        Map<String, Object> settings = cluster.connection();
        // A long wait keeps an idle broker quiet, and a reply ends it at once.
        settings.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 20_000);
        // If a `forget` deletes records that are still unread, go on with the replies that follow them.
        settings.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
        try (var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new ByteArrayDeserializer())) {
            List<TopicPartition> partitions = consumer.partitionsFor(topic.kafkaName()).stream()
                    .map(partition -> new TopicPartition(partition.topic(), partition.partition()))
                    .toList();
            consumer.assign(partitions);
            consumer.endOffsets(partitions).forEach(consumer::seek);
            listening.countDown();
            deliverUntilInterrupted(consumer);
        }
    }

    private void deliverUntilInterrupted(KafkaConsumer<String, byte[]> consumer) {
        try {
            while (true) {
                for (ConsumerRecord<String, byte[]> record : consumer.poll(Duration.ofMinutes(1))) {
                    UnreadableRecords.tryDecode(topic, () -> mailboxId(record))
                            .map(mailboxes::get)
                            .ifPresent(mailbox -> mailbox.reply.offer(record.value()));
                }
            }
        } catch (InterruptException e) {
            Thread.interrupted(); // or the consumer could not close
        }
    }

    /** Throws for a record that can be no one's reply. */
    private static String mailboxId(ConsumerRecord<String, byte[]> record) {
        Objects.requireNonNull(record.value());
        return UUID.fromString(record.key()).toString();
    }

    @Override
    public void close() {
        reader.interrupt();
    }
}
