package dev.varve.platform.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.reflect.Reflection;
import io.smallrye.config.SmallRyeConfigBuilder;
import io.smallrye.mutiny.Multi;
import io.smallrye.reactive.messaging.kafka.IncomingKafkaRecord;
import io.smallrye.reactive.messaging.kafka.KafkaCDIEvents;
import io.smallrye.reactive.messaging.kafka.KafkaConnectorIncomingConfiguration;
import io.smallrye.reactive.messaging.kafka.KafkaRecord;
import io.smallrye.reactive.messaging.kafka.api.OutgoingKafkaRecordMetadata;
import io.smallrye.reactive.messaging.kafka.commit.KafkaCommitHandler;
import io.smallrye.reactive.messaging.kafka.commit.KafkaIgnoreCommit;
import io.smallrye.reactive.messaging.kafka.commit.KafkaThrottledLatestProcessedCommit;
import io.smallrye.reactive.messaging.kafka.fault.KafkaIgnoreFailure;
import io.smallrye.reactive.messaging.kafka.impl.ReactiveKafkaConsumer;
import io.smallrye.reactive.messaging.kafka.impl.RuntimeKafkaSourceConfiguration;
import io.smallrye.reactive.messaging.kafka.reply.KafkaRequestReply;
import io.smallrye.reactive.messaging.kafka.reply.KafkaRequestReplyImpl;
import io.smallrye.reactive.messaging.kafka.reply.UUIDCorrelationIdHandler;
import io.smallrye.reactive.messaging.providers.DefaultEmitterConfiguration;
import io.vertx.mutiny.core.Vertx;
import jakarta.enterprise.event.Event;
import jakarta.enterprise.inject.Instance;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.reactive.messaging.Message;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Shows why {@code KeyedExecutor} and {@link ReplyListener} exist, on the connector's own classes. If a case fails
 * after an upgrade of Quarkus, SmallRye may now do what that class does.
 */
@Timeout(60)
class SmallRyeLimitsTest {
    private static final String CHANNEL = "test";
    private static final String STRINGS = StringDeserializer.class.getName();

    private final Vertx vertx = Vertx.vertx();

    @AfterEach
    void stop() {
        vertx.closeAndAwait();
    }

    @Test
    void orderingByKeyLetsOneBlockedKeyHoldUpAllOthers() {
        assertThat(deliveredWithBacklogOf(900)).containsExactly("blocked", "other");
        assertThat(deliveredWithBacklogOf(1_100)).containsExactly("blocked");
    }

    @Test
    void requestReplyLosesAReplyThatOvertakesTheAcknowledgementOfItsRequest() throws IOException {
        // The replies are handed in below, so the consumer gets a socket on which nothing answers.
        try (var silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            KafkaRequestReplyImpl<String, String> client = requestReply("127.0.0.1:" + silent.getLocalPort());
            BlockingQueue<Message<? extends String>> requests = new LinkedBlockingQueue<>();
            Multi.createFrom().publisher(client.getPublisher()).subscribe().with(requests::add);

            CompletableFuture<String> inTurn = client.request("first").subscribeAsCompletionStage();
            Message<?> first = requests.remove();
            first.ack().toCompletableFuture().join();
            client.onItem(replyTo(first));

            CompletableFuture<String> overtaken = client.request("second").subscribeAsCompletionStage();
            Message<?> second = requests.remove();
            client.onItem(replyTo(second));
            second.ack().toCompletableFuture().join();

            assertThat(inTurn).isCompletedWithValue("reply");
            assertThat(overtaken).isNotDone();
            assertThat(client.getPendingReplies()).hasSize(1);
            client.complete();
        }
    }

    /** The keys that are delivered from one partition, while the first record is never acknowledged. */
    private List<String> deliveredWithBacklogOf(int records) {
        var settings = new KafkaConnectorIncomingConfiguration(
                config("", Map.of("throttled.ordered", "key", "channel-name", CHANNEL, "value.deserializer", STRINGS)));
        var neverStarted = new ReactiveKafkaConsumer<String, String>(
                Map.of("value.deserializer", STRINGS, "key.deserializer", STRINGS),
                null,
                null,
                RuntimeKafkaSourceConfiguration.buildFromConfiguration(settings),
                true,
                0,
                true,
                false,
                consumer -> {},
                (failure, fatal) -> {},
                vertx.getDelegate().getOrCreateContext());
        KafkaCommitHandler throttled = new KafkaThrottledLatestProcessedCommit.Factory()
                .create(settings, vertx, neverStarted, (failure, fatal) -> {});
        Multi<IncomingKafkaRecord<String, String>> partition = Multi.createFrom()
                .range(0, records + 1)
                .map(offset -> new ConsumerRecord<>(CHANNEL, 0, offset, offset < records ? "blocked" : "other", ""))
                .map(record -> new IncomingKafkaRecord<>(record, CHANNEL, 0, throttled, null, false));

        List<String> delivered = new ArrayList<>();
        throttled.decorateStream(partition).subscribe().with(record -> delivered.add(record.getKey()));
        return delivered;
    }

    private KafkaRequestReplyImpl<String, String> requestReply(String broker) {
        Config settings = config(
                "mp.messaging.outgoing." + CHANNEL + ".",
                Map.of(
                        "bootstrap.servers",
                        broker,
                        "reply.value.deserializer",
                        STRINGS,
                        "connector",
                        "smallrye-kafka",
                        "reply.timeout",
                        "60000",
                        "reply.initial-assignment-timeout",
                        "-1",
                        "poll-timeout",
                        "10",
                        "close-timeout",
                        "10",
                        "graceful-shutdown",
                        "false",
                        "tracing-enabled",
                        "false",
                        "health-enabled",
                        "false"));
        KafkaCDIEvents noEvents = new KafkaCDIEvents() {
            @Override
            @SuppressWarnings("unchecked")
            public Event<Consumer<?, ?>> consumer() {
                return Reflection.newProxy(Event.class, (proxy, method, arguments) -> null);
            }
        };
        return new KafkaRequestReplyImpl<>(
                new DefaultEmitterConfiguration(CHANNEL, null, null, null),
                16,
                settings,
                beans(null),
                vertx,
                noEvents,
                beans(null),
                beans(new KafkaIgnoreCommit.Factory()),
                beans(new KafkaIgnoreFailure.Factory()),
                beans(null),
                beans(null),
                beans(new UUIDCorrelationIdHandler()),
                beans(null),
                beans(null));
    }

    private static KafkaRecord<String, String> replyTo(Message<?> request) {
        Header id = request.getMetadata(OutgoingKafkaRecordMetadata.class)
                .orElseThrow()
                .getHeaders()
                .lastHeader(KafkaRequestReply.DEFAULT_REPLY_CORRELATION_ID_HEADER);
        return KafkaRecord.of("key", "reply").withHeader(id.key(), id.value());
    }

    private static Config config(String prefix, Map<String, String> settings) {
        SmallRyeConfigBuilder config = new SmallRyeConfigBuilder();
        settings.forEach((name, value) -> config.withDefaultValue(prefix + name, value));
        return config.build();
    }

    /** What CDI would inject if that were the only bean of its type, or if there were none. */
    @SuppressWarnings("unchecked")
    private static <T> Instance<T> beans(@Nullable T bean) {
        return Reflection.newProxy(Instance.class, (proxy, method, arguments) -> switch (method.getName()) {
            case "select" -> proxy;
            case "isUnsatisfied" -> bean == null;
            case "isResolvable" -> bean != null;
            case "stream" -> Stream.ofNullable(bean);
            default -> bean;
        });
    }
}
