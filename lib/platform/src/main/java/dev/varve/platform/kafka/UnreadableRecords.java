package dev.varve.platform.kafka;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Preconditions;
import dev.varve.model.json.Json;
import dev.varve.protocol.message.Topic;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Metrics;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Reads the records of Varve's own topics. One that can't be read must not stop its consumer, so it is logged without
 * its content, counted and passed over.
 */
public final class UnreadableRecords {
    private static final Logger LOG = Logger.getLogger(UnreadableRecords.class);

    private UnreadableRecords() {}

    /** The message that the record holds, or nothing if it is unreadable. */
    public static <T> Optional<T> read(Topic topic, @Nullable String record, Class<T> type) {
        return decode(topic, () -> {
            JsonNode message = Json.MAPPER.readTree(record);
            Preconditions.checkArgument(message.path("format").isInt(), "every message states its format");
            return Json.read(message, type);
        });
    }

    /** What the decoder makes of a record, or nothing if it fails. */
    public static <T> Optional<T> decode(Topic topic, Callable<T> decoder) {
        try {
            return Optional.of(decoder.call());
        } catch (Exception e) {
            LOG.warnf(
                    "passed over an unreadable record on %s (%s)",
                    topic.kafkaName(), e.getClass().getSimpleName());
            unreadable(topic).increment();
            return Optional.empty();
        }
    }

    static Counter unreadable(Topic topic) {
        return Counter.builder("varve.unreadable.records")
                .description("Records on Varve's own topics that were passed over")
                .tag("topic", topic.kafkaName())
                .register(Metrics.globalRegistry);
    }
}
