package dev.varve.events.cell;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a Kafka Connect or Avro schema says about one value, as far as reading it takes.
 *
 * @param size a decimal's scale or a bit string's length
 * @param fields the schemas of a struct's fields
 * @param elements the schema of an array's elements, or of a map's values
 */
public record FieldSchema(
        LogicalType type,
        int size,
        Map<String, FieldSchema> fields,
        @Nullable FieldSchema elements) {
    public static final int NO_SIZE = Integer.MIN_VALUE;

    /** There is no schema. */
    public static final FieldSchema NONE = of(LogicalType.UNKNOWN, NO_SIZE);

    /** There is a schema, and the value and all inside it are read as they look. */
    public static final FieldSchema PLAIN = of(LogicalType.PLAIN, NO_SIZE);

    public static FieldSchema of(LogicalType type, int size) {
        return new FieldSchema(type, size, Map.of(), null);
    }

    /** Whether the value has a schema at all. */
    public boolean declared() {
        return type != LogicalType.UNKNOWN;
    }

    public FieldSchema field(String name) {
        FieldSchema field = fields.get(name);
        return field == null ? element() : field;
    }

    FieldSchema element() {
        if (elements != null) {
            return elements;
        }
        return declared() ? PLAIN : NONE;
    }
}
