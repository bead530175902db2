package dev.varve.platform.outbox;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.varve.model.json.Json;
import dev.varve.platform.kafka.MessageDeserializer;
import dev.varve.protocol.message.Topic;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.kafka.common.serialization.Deserializer;

/**
 * Writes and reads an {@link OutboxRecord}. It is the deserializer of the channels that carry them.
 *
 * <p>A record has its message's numbers and booleans, which can quote nothing, and the reference. So an order becomes
 * {@code {"job": 7, "entity": 2, ..., "outbox_reference": "model.UUID"}}. Users subscribe to load logs, so these also
 * keep their names, times and lists, with each listed text replaced by a pointer to {@code varve jobs}.
 */
public final class OutboxRecordFormat implements Deserializer<OutboxRecord> {
    /** The field that holds the reference. The records of the first release, which are whole messages, lack it. */
    public static final String REFERENCE = "outbox_reference";

    @Override
    public OutboxRecord deserialize(String topic, byte[] value) {
        String json = new String(value, StandardCharsets.UTF_8);
        JsonNode reference = parse(json).get(REFERENCE);
        if (reference == null) {
            return new OutboxRecord.WholeMessage(MessageDeserializer.read(Topic.named(topic), json));
        }
        String[] schemaAndId = reference.asText().split("\\.", 2);
        return new OutboxRecord.Reference(
                Topic.named(topic), new OutboxTable(schemaAndId[0]), UUID.fromString(schemaAndId[1]));
    }

    static byte[] write(OutboxTable outbox, OutboxTable.Unsent message) {
        boolean loadLog = message.topic().equals(Topic.LOAD_LOGS.kafkaName());
        TextNode pointer = new TextNode("see `varve jobs " + message.job() + "`");
        ObjectNode record = Json.MAPPER.createObjectNode();
        for (Map.Entry<String, JsonNode> field : fields(message.payload())) {
            JsonNode value = field.getValue();
            if (value.isNumber() || value.isBoolean() || (loadLog && value.isValueNode())) {
                record.set(field.getKey(), value);
            } else if (loadLog) {
                record.set(field.getKey(), replaceTexts(value, pointer));
            }
        }
        record.put(REFERENCE, outbox.schema() + "." + message.reference());
        return record.toString().getBytes(StandardCharsets.UTF_8);
    }

    /** A damaged message has no fields. Its reference is sent all the same, so that its reader fails its job. */
    private static Set<Map.Entry<String, JsonNode>> fields(String payload) {
        try {
            return parse(payload).properties();
        } catch (UncheckedIOException e) {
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

    /** Unlike {@link Json#read} it accepts a later format, so that the reader gets to fail that message's job. */
    private static JsonNode parse(String json) {
        try {
            return Json.MAPPER.readTree(json);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
