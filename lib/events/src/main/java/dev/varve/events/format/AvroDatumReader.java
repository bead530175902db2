package dev.varve.events.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Ints;
import dev.varve.events.cell.CellReader;
import dev.varve.events.cell.FieldSchema;
import dev.varve.events.cell.LogicalType;
import dev.varve.events.cell.TypedNode;
import dev.varve.model.error.Refusal;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/**
 * Reads the datums of one schema into the nodes that Kafka Connect's JSON would give. Avro's generic reader is
 * no use here: it allocates whatever length a broken record claims, and nests without limit.
 */
final class AvroDatumReader {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    /** A null takes no bytes, so a record's size alone doesn't bound its values. */
    private static final int MOST_VALUES = 5_000_000;

    private final Schema root;
    private final FieldSchema declared;
    private final IdentityHashMap<Schema, FieldSchema> fieldSchemas = new IdentityHashMap<>();
    private BinaryDecoder in = DecoderFactory.get().binaryDecoder(new byte[0], null);
    private int values;

    AvroDatumReader(Schema root) {
        this.root = root;
        this.declared = fieldSchema(root);
    }

    TypedNode read(byte[] body, int from) {
        in = DecoderFactory.get().binaryDecoder(body, from, body.length - from, in);
        values = 0;
        try {
            JsonNode node = value(root, 0);
            if (in.isEnd()) {
                return new TypedNode(node, declared);
            }
        } catch (IOException | AvroRuntimeException | UnsupportedOperationException e) {
            throw misfit();
        }
        throw misfit();
    }

    private JsonNode value(Schema schema, int depth) throws IOException {
        if (depth > TypedNode.MOST_DEPTH || ++values > MOST_VALUES) {
            throw new Refusal("the record is past the limits of " + TypedNode.MOST_DEPTH + " levels of nesting and "
                    + MOST_VALUES + " values; its producer must send such data as text");
        }
        return switch (schema.getType()) {
            case NULL -> NODES.nullNode();
            case BOOLEAN -> NODES.booleanNode(in.readBoolean());
            case INT -> NODES.numberNode(in.readInt());
            case LONG -> NODES.numberNode(in.readLong());
            case FLOAT -> NODES.numberNode(in.readFloat());
            case DOUBLE -> NODES.numberNode(in.readDouble());
            case STRING -> NODES.textNode(string());
            case ENUM -> NODES.textNode(pick(schema.getEnumSymbols(), in.readEnum()));
            case BYTES -> NODES.textNode(Base64.getEncoder().encodeToString(bytes(in.readLong())));
            case FIXED -> NODES.textNode(Base64.getEncoder().encodeToString(bytes(schema.getFixedSize())));
            case RECORD -> record(schema, depth + 1);
            case ARRAY -> array(schema.getElementType(), depth + 1);
            case MAP -> map(schema.getValueType(), depth + 1);
            case UNION -> union(schema, depth);
        };
    }

    private JsonNode record(Schema schema, int depth) throws IOException {
        ObjectNode record = NODES.objectNode();
        for (Schema.Field field : schema.getFields()) {
            record.set(field.name(), value(field.schema(), depth));
        }
        return record;
    }

    private JsonNode array(Schema elements, int depth) throws IOException {
        ArrayNode array = NODES.arrayNode();
        for (long count = in.readArrayStart(); count > 0; count = in.arrayNext()) {
            for (long i = 0; i < count; i++) {
                array.add(value(elements, depth));
            }
        }
        return array;
    }

    private JsonNode map(Schema elements, int depth) throws IOException {
        ObjectNode map = NODES.objectNode();
        for (long count = in.readMapStart(); count > 0; count = in.mapNext()) {
            for (long i = 0; i < count; i++) {
                map.set(string(), value(elements, depth));
            }
        }
        return map;
    }

    private JsonNode union(Schema union, int depth) throws IOException {
        Schema branch = pick(union.getTypes(), in.readIndex());
        JsonNode node = value(branch, depth);
        boolean schemaTellsType = node.isNull() || soleBranch(union) != null;
        if (depth == 0 && !schemaTellsType) {
            throw new Refusal(
                    "the record's schema is a union of several types; its producer must send one record type");
        }
        return schemaTellsType ? node : CellReader.declared(node, fieldSchema(branch));
    }

    private String string() throws IOException {
        return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes(in.readLong()))).toString();
    }

    private byte[] bytes(long length) throws IOException {
        if (length < 0 || length > in.inputStream().available()) {
            throw misfit();
        }
        byte[] bytes = new byte[(int) length];
        in.readFixed(bytes);
        return bytes;
    }

    private <T> T pick(List<T> choices, int index) {
        if (index < 0 || index >= choices.size()) {
            throw misfit();
        }
        return choices.get(index);
    }

    private Refusal misfit() {
        return new Refusal("the record's bytes don't fit their Avro schema " + root.getFullName()
                + "; check that `schema_registry` is the producer's, and that it writes Confluent's wire format");
    }

    /** A record may contain itself, so its result is remembered before its fields are converted. */
    private FieldSchema fieldSchema(Schema schema) {
        FieldSchema known = fieldSchemas.get(schema);
        if (known != null) {
            return known;
        }
        if (schema.isUnion()) {
            Schema branch = soleBranch(schema);
            return branch == null ? FieldSchema.PLAIN : fieldSchema(branch);
        }
        LogicalType logical = logical(schema);
        Map<String, FieldSchema> fields = new HashMap<>();
        FieldSchema fieldSchema = new FieldSchema(
                logical,
                size(schema, logical),
                fields,
                switch (schema.getType()) {
                    case ARRAY -> fieldSchema(schema.getElementType());
                    case MAP -> fieldSchema(schema.getValueType());
                    default -> null;
                });
        fieldSchemas.put(schema, fieldSchema);
        if (schema.getType() == Schema.Type.RECORD) {
            schema.getFields().forEach(field -> fields.put(field.name(), fieldSchema(field.schema())));
        }
        return fieldSchema;
    }

    /** The one type of a union that has no other, or only null besides; else null. */
    private static @Nullable Schema soleBranch(Schema union) {
        List<Schema> types = union.getTypes();
        if (types.size() == 2 && union.isNullable()) {
            return types.get(types.get(0).isNullable() ? 1 : 0);
        }
        return types.size() == 1 ? types.get(0) : null;
    }

    /** Connect's converter keeps a logical type's name in a property, or as the name of its record. */
    private static LogicalType logical(Schema schema) {
        LogicalType avro = LogicalType.of(
                Objects.requireNonNullElse(schema.getProp("logicalType"), ""),
                schema.getType().getName());
        String name = Objects.requireNonNullElse(schema.getProp("connect.name"), schema.getFullName());
        LogicalType connect = name.contains(".") ? LogicalType.of(name, "") : LogicalType.PLAIN;
        return connect == LogicalType.PLAIN ? avro : connect;
    }

    private static int size(Schema schema, LogicalType logical) {
        String name = logical.sizeParameter();
        Object size = schema.getObjectProp(name);
        if (size == null && schema.getObjectProp("connect.parameters") instanceof Map<?, ?> parameters) {
            size = parameters.get(name);
        }
        return Objects.requireNonNullElse(Ints.tryParse(String.valueOf(size)), 0);
    }
}
