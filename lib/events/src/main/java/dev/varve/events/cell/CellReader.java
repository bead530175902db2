package dev.varve.events.cell;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.POJONode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.varve.events.cell.Cell.Kind;
import dev.varve.model.value.BadValue;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Turns the values of a record into {@link Cell}s: by their {@link LogicalType} if they have one, else as they look. */
public final class CellReader {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private static final Set<Kind> HIDDEN_BY_JSON =
            EnumSet.of(Kind.PADDED, Kind.UTC_TIME, Kind.LOCAL_TIME, Kind.BYTES, Kind.BITS, Kind.DURATION);

    private final boolean debezium;

    /** In Debezium's events, and only there, an object {@code {scale, value}} is a decimal even without a schema. */
    public CellReader(boolean debezium) {
        this.debezium = debezium;
    }

    /** Wraps a node together with its schema. A value of an Avro union needs that, since each may be of another type. */
    public static JsonNode declared(JsonNode node, FieldSchema schema) {
        return NODES.pojoNode(new TypedNode(node, schema));
    }

    public Cell of(JsonNode node, FieldSchema schema) {
        if (node instanceof POJONode pojo && pojo.getPojo() instanceof TypedNode own) {
            return of(own.node(), own.schema());
        }
        return UnavailableValue.is(node) ? Cell.UNSTATED : value(node, schema);
    }

    private Cell value(JsonNode node, FieldSchema schema) {
        if (node.isNull()) {
            return Cell.NULL;
        }
        Cell typed = schema.type().read(node, schema.size(), debezium);
        return typed != null ? typed : plain(node, schema);
    }

    /** Reads a value by its JSON type. */
    private Cell plain(JsonNode node, FieldSchema schema) {
        if (node.isTextual()) {
            return new Cell(schema.declared() ? Kind.TEXT : Kind.STRING, node.textValue());
        }
        if (node.isIntegralNumber()) {
            return new Cell(schema.declared() ? Kind.NUMBER : Kind.WHOLE, node.asText());
        }
        if (node.isNumber()) {
            return node.isBigDecimal() ? Cell.number(node.decimalValue()) : Cell.floatingPoint(node.asText());
        }
        if (node.isBoolean()) {
            return new Cell(Kind.BOOLEAN, node.asText());
        }
        if (debezium && !schema.declared() && node.size() == 2) {
            Cell decimal = LogicalType.variableDecimal(node);
            if (decimal.kind() == Kind.NUMBER) {
                return decimal;
            }
        }
        return container(node, schema);
    }

    private Cell container(JsonNode node, FieldSchema schema) {
        Map<String, Kind> kinds = new TreeMap<>();
        try {
            String json = children(node, schema, kinds).toString();
            return new Cell(Kind.JSON, json, !schema.declared() ? null : kinds.isEmpty() ? Map.of() : kinds);
        } catch (BadValue e) {
            return Cell.malformed(node);
        }
    }

    /**
     * Copies an array or object with its values decoded, so that a date inside shows as a date and not as a count. It
     * adds to {@code kinds} what {@link Cell#memberKinds} holds.
     */
    private JsonNode children(JsonNode node, FieldSchema schema, Map<String, Kind> kinds) {
        if (node.isArray()) {
            ArrayNode array = NODES.arrayNode();
            node.forEach(element -> array.add(json(child(element, schema.element()), array.size(), kinds)));
            return array;
        }
        ObjectNode object = NODES.objectNode();
        node.forEachEntry((name, field) -> object.set(name, json(child(field, schema.field(name)), name, kinds)));
        return object;
    }

    private Cell child(JsonNode node, FieldSchema schema) {
        return node instanceof POJONode pojo && pojo.getPojo() instanceof TypedNode own
                ? child(own.node(), own.schema())
                : value(node, schema);
    }

    /** {@code step} is the cell's name or position in its parent. */
    private static JsonNode json(Cell cell, Object step, Map<String, Kind> kinds) {
        Map<String, Kind> inside = cell.memberKinds();
        if (inside != null) {
            inside.forEach((path, kind) -> kinds.put("." + step + path, kind));
        } else if (HIDDEN_BY_JSON.contains(cell.kind())) {
            kinds.put("." + step, cell.kind());
        }
        return switch (cell.kind()) {
            case NULL, UNSTATED -> NODES.nullNode();
            case TEXT, PADDED, UTC_TIME, LOCAL_TIME, STRING, BYTES, BITS -> NODES.textNode(cell.text());
            case NUMBER, WHOLE, BOOLEAN, DURATION, JSON -> NODES.rawValueNode(new RawValue(cell.text()));
            case MALFORMED, UNREACHABLE -> throw new BadValue(cell.text(), "does not fit its schema");
        };
    }
}
