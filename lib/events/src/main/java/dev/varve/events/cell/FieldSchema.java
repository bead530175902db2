package dev.varve.events.cell;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a schema says about how a value is spelled.
 *
 * @param size a decimal's scale or a bit string's length
 * @param elements of an array, or the values of a map
 */
public record FieldSchema(
        LogicalType logical,
        int size,
        Map<String, FieldSchema> fields,
        @Nullable FieldSchema elements) {
    public static final int NO_SIZE = Integer.MIN_VALUE;

    /** There is no schema. */
    public static final FieldSchema NONE = of(LogicalType.UNKNOWN, NO_SIZE);

    /** The value, and all inside it, is just what it looks like. */
    public static final FieldSchema PLAIN = of(LogicalType.PLAIN, NO_SIZE);

    public static FieldSchema of(LogicalType logical, int size) {
        return new FieldSchema(logical, size, Map.of(), null);
    }

    public boolean declared() {
        return logical != LogicalType.UNKNOWN;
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
