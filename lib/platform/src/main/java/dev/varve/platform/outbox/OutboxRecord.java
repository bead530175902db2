package dev.varve.platform.outbox;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Preconditions;
import dev.varve.model.json.Json;
import dev.varve.platform.failure.Retry;
import dev.varve.platform.kafka.UnreadableRecords;
import dev.varve.protocol.message.JobReport;
import dev.varve.protocol.message.JobState;
import dev.varve.protocol.message.Message;
import dev.varve.protocol.message.Topic;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;

/**
 * What stands on a topic for a message of an {@link Outbox}. Any text of a message may quote users' values, and Kafka
 * can't erase a single record. So the record has only the message's numbers and a reference, by which its reader
 * fetches the whole message from the outbox.
 */
public final class OutboxRecord {
    /** The field that holds the reference. The records of the first release, which are whole messages, lack it. */
    public static final String REFERENCE = "outbox_reference";

    private static final Set<String> SCHEMAS = Set.of("model", "stg", "cor");

    private OutboxRecord() {}

    /** Ends the job whose message its reader can't understand, so that the job doesn't stay open. */
    @FunctionalInterface
    public interface JobEnder {
        void end(JobReport failure) throws Exception;
    }

    private record Reference(String schema, UUID id) {
        Reference {
            Preconditions.checkArgument(SCHEMAS.contains(schema));
        }

        static Reference parse(String text) {
            int dot = text.indexOf('.');
            return new Reference(text.substring(0, dot), UUID.fromString(text.substring(dot + 1)));
        }
    }

    private record Held(long job, String payload) {}

    /** Users subscribe to load logs. These keep their names, times and lists, with a pointer for each listed text. */
    static String write(String topic, long job, String payload, String schema, UUID reference) {
        boolean loadLog = topic.equals(Topic.LOAD_LOGS.kafkaName());
        ObjectNode record = Json.MAPPER.createObjectNode();
        for (Map.Entry<String, JsonNode> field : fields(payload)) {
            JsonNode value = field.getValue();
            if (value.isNumber() || value.isBoolean() || (loadLog && value.isValueNode())) {
                record.set(field.getKey(), value);
            } else if (loadLog) {
                record.set(field.getKey(), replaceTexts(value, new TextNode("see `varve jobs " + job + "`")));
            }
        }
        return record.put(REFERENCE, schema + "." + reference).toString();
    }

    /** A damaged message has none. It is sent all the same, so that its reader ends its job. */
    private static Set<Map.Entry<String, JsonNode>> fields(String payload) {
        try {
            return Json.MAPPER.readTree(payload).properties();
        } catch (JsonProcessingException e) {
            return Set.of();
        }
    }

    private static JsonNode replaceTexts(JsonNode value, TextNode pointer) {
        if (value instanceof ArrayNode list) {
            for (int i = 0; i < list.size(); i++) {
                list.set(i, replaceTexts(list.get(i), pointer));
            }
        } else if (value instanceof ObjectNode object) {
            object.properties().forEach(field -> field.setValue(replaceTexts(field.getValue(), pointer)));
        }
        return value.isTextual() ? pointer : value;
    }

    /**
     * The message that a record stands for. There is none if the record is unreadable, or if no outbox holds its
     * message: one from before a restore, one whose work is done, or one that is sent again with a reference.
     */
    public static <T extends Message> Optional<T> read(
            Jdbi database, Topic topic, @Nullable String record, Class<T> type, JobEnder ender)
            throws InterruptedException {
        JsonNode fields = UnreadableRecords.decode(topic, () -> Json.MAPPER.readTree(record))
                .orElse(null);
        if (fields == null) {
            return Optional.empty();
        }
        if (!fields.has(REFERENCE)) {
            return UnreadableRecords.read(topic, record, type).filter(Message::needsNoOutbox);
        }
        Optional<Reference> reference = UnreadableRecords.decode(
                topic, () -> Reference.parse(fields.path(REFERENCE).asText()));
        AtomicReference<@Nullable T> message = new AtomicReference<>();
        if (reference.isPresent()) {
            Retry.untilDone(
                    "fetching a message of " + topic.kafkaName(),
                    () -> message.set(fetch(database, topic, reference.get(), type, ender)));
        }
        return Optional.ofNullable(message.get());
    }

    private static <T> @Nullable T fetch(Jdbi database, Topic topic, Reference reference, Class<T> type, JobEnder ender)
            throws Exception {
        Held held = database.withHandle(handle -> handle.select(
                                "SELECT job, payload FROM %s.messages WHERE reference = ? AND topic = ?"
                                        .formatted(reference.schema()),
                                reference.id(),
                                topic.kafkaName())
                        .map((row, context) -> new Held(row.getLong(1), row.getString(2)))
                        .findOne())
                .orElse(null);
        if (held == null) {
            return null;
        }
        T message = UnreadableRecords.read(topic, held.payload(), type).orElse(null);
        if (message == null) {
            ender.end(JobReport.of(
                    held.job(),
                    JobState.FAILED,
                    "A service could not understand this job's message on " + topic.kafkaName() + ". Upgrade all"
                            + " services to the same version of Varve, and run the command again."));
        }
        return message;
    }
}
