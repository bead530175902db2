package dev.varve.platform.kafka;

import dev.varve.protocol.message.Topic;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Metrics;
import io.smallrye.mutiny.Multi;
import io.smallrye.reactive.messaging.PublisherDecorator;
import io.smallrye.reactive.messaging.kafka.api.IncomingKafkaRecordMetadata;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.eclipse.microprofile.reactive.messaging.Message;
import org.jboss.logging.Logger;

/**
 * Passes over the records on Varve's own topics that can't be read, so that none stops its consumer. Each is counted,
 * and logged without its content.
 *
 * <p>SmallRye applies this decorator to every incoming channel. It gives a record a null payload if it has no value or
 * its deserializer throws. Those are acknowledged and dropped here, so an {@code @Incoming} method never sees null.
 */
@Singleton
public class UnreadableRecords implements PublisherDecorator {
    private static final Logger LOG = Logger.getLogger(UnreadableRecords.class);

    @Override
    public Multi<? extends Message<?>> decorate(
            Multi<? extends Message<?>> messages, List<String> channels, boolean fromKafka) {
        return fromKafka ? messages.filter(UnreadableRecords::keepOrAcknowledge) : messages;
    }

    private static boolean keepOrAcknowledge(Message<?> message) {
        if (message.getPayload() != null) {
            return true;
        }
        IncomingKafkaRecordMetadata<?, ?> record =
                message.getMetadata(IncomingKafkaRecordMetadata.class).orElseThrow();
        passOver(
                Topic.named(record.getTopic()),
                "partition " + record.getPartition() + ", offset " + record.getOffset());
        var unused = message.ack();
        return false;
    }

    /** For what is decoded outside a channel's deserializer: the decoder's result, or nothing if it throws. */
    public static <T> Optional<T> tryDecode(Topic topic, Supplier<T> decoder) {
        try {
            return Optional.of(decoder.get());
        } catch (RuntimeException e) {
            passOver(topic, e.getClass().getSimpleName());
            return Optional.empty();
        }
    }

    private static void passOver(Topic topic, String detail) {
        LOG.warnf("passed over an unreadable record on %s (%s)", topic.kafkaName(), detail);
        counter(topic).increment();
    }

    static Counter counter(Topic topic) {
        return Counter.builder("varve.unreadable.records")
                .description("Records on Varve's own topics that were passed over")
                .tag("topic", topic.kafkaName())
                .register(Metrics.globalRegistry);
    }
}
