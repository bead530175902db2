package dev.varve.events;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.varve.events.cell.TypedNode;
import dev.varve.model.error.Refusal;
import dev.varve.model.value.BadValue;
import java.util.Map;

/**
 * The parts of a Debezium event. They come from its envelope, or, if the transform {@code ExtractNewRecordState} has
 * <em>flattened</em> the event to its row, from the fields and headers that the transform added.
 *
 * @param op Debezium's letter for the operation
 * @param time when the connector processed the event, or {@link EventTimes#NONE}
 */
record Envelope(String op, TypedNode before, TypedNode after, JsonNode source, long time) {
    private static final String SOURCE_PREFIX = "source_";

    /** Whether the value is an envelope. A flattened row may have columns of these names too, but not of these shapes. */
    static boolean wraps(JsonNode value) {
        boolean source = value.path("source").isObject();
        boolean row = value.path("after").isObject() || value.path("before").isObject();
        return value.has("op") ? source || row : source && (value.has("after") || value.has("before"));
    }

    /** Whether the value is a heartbeat, a transaction's marker or a schema change. */
    static boolean isNotice(JsonNode value) {
        return (value.size() == 1 && value.has("ts_ms"))
                || (value.has("status") && value.has("event_count") && value.has("data_collections"))
                || (value.path("source").isObject() && (value.has("ddl") || value.has("tableChanges")));
    }

    static Envelope of(TypedNode value) {
        JsonNode node = value.node();
        if (isMongoDb(node)) {
            throw new Refusal(
                    "the event is from Debezium's MongoDB connector, which sends documents as text and may send"
                            + " only what an update changed; Varve reads the relational connectors. Write whole documents as rows"
                            + " to another topic, and read that with `format: json`");
        }
        return new Envelope(
                node.path("op").asText(""),
                value.field("before"),
                value.field("after"),
                node.path("source"),
                EventTimes.stated(node));
    }

    private static boolean isMongoDb(JsonNode envelope) {
        JsonNode source = envelope.path("source");
        return source.path("connector").asText().equals("mongodb") || (source.has("collection") && source.has("ord"));
    }

    /**
     * Rebuilds a flattened event. A field of its source is named {@code __lsn} or {@code __source_lsn}. For times the two
     * differ: {@code __ts_ms} is the envelope's, and {@code __source_ts_ms} the source's.
     *
     * @param value null for a delete that became a tombstone
     * @param headers those whose names start with two underscores
     */
    static Envelope flattened(TypedNode value, Map<String, JsonNode> headers) {
        ObjectNode envelope = JsonNodeFactory.instance.objectNode();
        ObjectNode source = JsonNodeFactory.instance.objectNode();
        headers.forEach((name, added) -> putBack(name, added, envelope, source));
        value.node().forEachEntry((name, added) -> putBack(name, added, envelope, source));
        boolean deleted = value.isNull() || envelope.path("deleted").asBoolean();
        String op = deleted ? "d" : envelope.path("op").asText("");
        long time = EventTimes.stated(envelope);
        return op.equals("d")
                ? new Envelope(op, value, TypedNode.NULL, source, time)
                : new Envelope(op.isEmpty() ? "u" : op, TypedNode.NULL, value, source, time);
    }

    private static void putBack(String name, JsonNode added, ObjectNode envelope, ObjectNode source) {
        if (name.startsWith(ColumnNames.ADDED)) {
            String field = name.substring(ColumnNames.ADDED.length());
            if (field.startsWith(SOURCE_PREFIX)) {
                source.set(field.substring(SOURCE_PREFIX.length()), added);
            } else {
                boolean own = field.equals("op") || field.equals("deleted") || field.startsWith("ts_");
                (own ? envelope : source).set(field, added);
            }
        }
    }

    /** The operation of an event that concerns one row. */
    Event.Op change() {
        return switch (op) {
            case "c" -> Event.Op.CREATE;
            case "u" -> Event.Op.UPDATE;
            case "r" -> Event.Op.READ;
            case "d" -> Event.Op.DELETE;
            default ->
                throw new Refusal("the event's op is " + (op.isEmpty() ? "missing" : BadValue.quote(op))
                        + ", where Debezium writes c, u, d, r, t or m;"
                        + " if the topic holds plain rows, give its source `format: json`");
        };
    }
}
