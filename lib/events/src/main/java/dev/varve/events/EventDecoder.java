package dev.varve.events;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.varve.events.cell.CellReader;
import dev.varve.events.cell.FieldSchema;
import dev.varve.events.cell.TypedNode;
import dev.varve.events.format.AvroReader;
import dev.varve.events.format.AvroSchemas;
import dev.varve.events.format.JsonReader;
import dev.varve.model.Source;
import dev.varve.model.error.Refusal;
import dev.varve.model.value.ValueText;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns the records of a source's topics into events. One instance serves one thread. */
public final class EventDecoder {
    /** Far above what Kafka passes by default, and small enough for a worker's memory. */
    static final int MOST_BYTES = 64 << 20;

    private static final String OLD_KEY = "__debezium.oldkey";
    private static final Event NOT_A_ROW = new Event.NotARow();

    private final boolean debezium;
    private final @Nullable AvroReader avro;
    private final JsonReader json = new JsonReader();
    private final EventDigester digester = new EventDigester();
    private final EventRowReader keys;
    private final EventRowReader rows;

    /** Whether the last value had Debezium's envelope. A tombstone then only repeats the delete before it, and needs no key. */
    private boolean enveloped;

    /** {@code avroSchemas} is null if the source has no schema registry. */
    public EventDecoder(Source.Topics source, @Nullable AvroSchemas avroSchemas) {
        avro = avroSchemas == null ? null : new AvroReader(avroSchemas);
        debezium = source.format() == Source.Topics.Format.DEBEZIUM;
        CellReader cells = new CellReader(debezium);
        keys = new EventRowReader(cells);
        rows = new EventRowReader(cells);
    }

    /** An event, and what its record tells of its source. The source may be known even if the event is bad. */
    public record Decoded(Event event, SourceInfo source) {}

    /** As {@link #read(RawRecord)}, for a caller that needs only the event. */
    public Event decode(RawRecord record) {
        return read(record).event();
    }

    /**
     * Decodes the record. Bad data throws nothing, and gives an {@link Event.Bad}.
     *
     * @throws RuntimeException from {@link AvroSchemas#schema}, if the same record should be tried again later
     */
    public Decoded read(RawRecord record) {
        SourceInfo source = SourceInfo.NONE;
        try {
            TypedNode value = unquoted(parse(record.value(), record.headers().get(AvroReader.VALUE_SCHEMA_HEADER)));
            if (!value.isNull() && !value.node().isObject()) {
                throw new Refusal("the value is a bare "
                        + value.node().getNodeType().name().toLowerCase(Locale.ROOT)
                        + "; its producer must send one object a record, with a field for each column");
            }
            Envelope envelope = debezium ? envelope(record, value) : null;
            source = envelope == null ? source : SourceInfo.of(envelope);
            TypedNode key = key(record.key(), record.headers().get(AvroReader.KEY_SCHEMA_HEADER));
            return new Decoded(debezium ? debezium(record, key, value, envelope) : plain(record, key, value), source);
        } catch (Refusal e) {
            return new Decoded(new Event.Bad(ValueText.storable(e.getMessage())), source);
        }
    }

    /** A string that holds a JSON object, as Debezium's outbox router sends it, is that object. */
    private TypedNode unquoted(TypedNode value) {
        String text = value.node().textValue();
        if (text == null || !text.stripLeading().startsWith("{")) {
            return value;
        }
        if (!UTF_8.newEncoder().canEncode(text)) {
            throw new Refusal("the value is a string with half of a surrogate pair; its producer must send valid text");
        }
        return json.read(text.getBytes(UTF_8));
    }

    private Event plain(RawRecord record, TypedNode key, TypedNode value) {
        if (value.isNull()) {
            return tombstone(record, key);
        }
        EventRow messageKey = keys.read(key);
        EventRow row = rows.read(value);
        return new Event.Change(
                Event.Op.UPDATE,
                EventTimes.of(record),
                false,
                null,
                digester.of(Event.Op.UPDATE, EventTimes.NONE, messageKey, row),
                row,
                EventRow.EMPTY,
                messageKey,
                EventRow.EMPTY);
    }

    /** Null for a heartbeat, a transaction's marker or a schema change. */
    private @Nullable Envelope envelope(RawRecord record, TypedNode value) {
        if (!value.isNull()) {
            boolean wraps = Envelope.wraps(value.node());
            if (!wraps && Envelope.isNotice(value.node())) {
                return null;
            }
            enveloped = wraps;
            if (wraps) {
                return Envelope.of(value);
            }
        }
        return Envelope.flattened(value, addedHeaders(record));
    }

    private Event debezium(RawRecord record, TypedNode key, TypedNode value, @Nullable Envelope envelope) {
        if (envelope == null) {
            return NOT_A_ROW;
        }
        // Flattening turns a delete into a tombstone, whose headers may still tell when it happened.
        if (value.isNull() && EventTimes.stated(envelope.source()) == EventTimes.NONE) {
            return key.isNull() && enveloped ? NOT_A_ROW : tombstone(record, key);
        }
        return changeOrTruncate(record, key, envelope);
    }

    private Event changeOrTruncate(RawRecord record, TypedNode key, Envelope envelope) {
        if (envelope.op().equals("m")) {
            return NOT_A_ROW;
        }
        long sourceTime = EventTimes.stated(envelope.source());
        long time = EventTimes.of(sourceTime, envelope.time(), record);
        byte[] position = LogPositions.of(envelope.source(), envelope.op().equals("r"));
        if (envelope.op().equals("t")) {
            return new Event.Truncate(time, position);
        }
        Event.Op op = envelope.change();
        boolean delete = op == Event.Op.DELETE;
        EventRow messageKey = keys.read(key);
        EventRow before = envelope.before().node().isObject() ? rows.read(envelope.before()) : EventRow.EMPTY;
        if (delete && messageKey.isEmpty() && before.isEmpty()) {
            throw new Refusal("the delete has neither a message key nor a `before` row, so it names no row;"
                    + " give the table a primary key or REPLICA IDENTITY FULL");
        }
        if (!delete && !envelope.after().node().isObject()) {
            throw new Refusal("the event has no row in `after`; Varve reads Debezium's relational connectors,"
                    + " and plain rows from a source with `format: json`");
        }
        EventRow after = delete ? EventRow.EMPTY : rows.read(envelope.after());
        return new Event.Change(
                op,
                time,
                true,
                position,
                digester.of(op, sourceTime, messageKey, delete ? before : after),
                after,
                before,
                messageKey,
                oldKey(record, key));
    }

    private Event tombstone(RawRecord record, TypedNode key) {
        if (key.isNull()) {
            throw new Refusal("the record has neither a value nor a key, so it names no row to delete;"
                    + " its producer must give each record a key");
        }
        return new Event.Tombstone(EventTimes.of(record), keys.read(key));
    }

    /** Kafka Connect writes headers without schemas by default. The old key is then read with the new key's schema. */
    private EventRow oldKey(RawRecord record, TypedNode key) {
        TypedNode old = key(record.headers().get(OLD_KEY), null);
        return keys.read(old.schema().declared() ? old : new TypedNode(old.node(), key.schema()));
    }

    /** The headers that Debezium's flattening has added, such as {@code __op}. */
    private Map<String, JsonNode> addedHeaders(RawRecord record) {
        Map<String, JsonNode> added = new HashMap<>();
        record.headers().forEach((name, bytes) -> {
            if (name.startsWith(ColumnNames.ADDED)) {
                JsonNode node = jsonOrText(bytes).node();
                added.put(name, node.isContainerNode() ? TextNode.valueOf(node.toString()) : node);
            }
        });
        return added;
    }

    /** A message key may be any bytes. If they are neither Avro nor JSON, they are taken as text. */
    private TypedNode key(byte @Nullable [] bytes, byte @Nullable [] schemaHeader) {
        if (bytes == null || bytes.length == 0) {
            return TypedNode.NULL;
        }
        return avro != null && avro.isAvroKey(bytes, schemaHeader) ? parse(bytes, schemaHeader) : jsonOrText(bytes);
    }

    private TypedNode jsonOrText(byte[] bytes) {
        try {
            return json.read(bytes);
        } catch (Refusal noJson) {
            return new TypedNode(TextNode.valueOf(RawRecord.text(bytes)), FieldSchema.NONE);
        }
    }

    private TypedNode parse(byte @Nullable [] bytes, byte @Nullable [] schemaHeader) {
        if (bytes == null) {
            return TypedNode.NULL;
        }
        if (bytes.length > MOST_BYTES) {
            throw new Refusal("the record is past the limit of " + (MOST_BYTES >> 20)
                    + " MiB; leave its largest columns out of the topic");
        }
        if (!AvroReader.isAvro(bytes, schemaHeader)) {
            return json.read(bytes);
        }
        if (avro == null) {
            throw new Refusal("the value is no JSON and looks like Avro; give the source a `schema_registry`");
        }
        return avro.read(bytes, schemaHeader);
    }
}
