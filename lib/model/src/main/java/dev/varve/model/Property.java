package dev.varve.model;

import dev.varve.model.value.ValueType;
import org.jspecify.annotations.Nullable;

/**
 * One attribute of an entity, and a column of its table.
 *
 * @param key whether it is part of the business key
 * @param expression derives the value from other properties; null if imports deliver it
 * @param unknown its value in the table's unknown member, as canonical text; null for the type's default
 * @param was its name before a rename
 * @param wasTimestamp whether its type was changed from timestamp to text. A bare date in staging then stands for that
 *     day's midnight.
 */
public record Property(
        int id,
        String name,
        ValueType type,
        boolean key,
        Scd scd,
        @Nullable String expression,
        @Nullable String unknown,
        @Nullable String was,
        boolean wasTimestamp) {

    /** Creates a property that was never a timestamp. */
    public Property(
            int id,
            String name,
            ValueType type,
            boolean key,
            Scd scd,
            @Nullable String expression,
            @Nullable String unknown,
            @Nullable String was) {
        this(id, name, type, key, scd, expression, unknown, was, false);
    }

    public String column() {
        return DatabaseNames.column(name);
    }

    public String unknownValue() {
        return unknown == null ? type.unknown() : unknown;
    }
}
