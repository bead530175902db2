package dev.varve.model;

import dev.varve.model.value.ValueType;
import org.jspecify.annotations.Nullable;

/**
 * One attribute of an entity.
 *
 * @param expression derives the value from other properties
 * @param unknown the value in the unknown member, as canonical text
 * @param was the name before a rename
 * @param wasTimestamp whether it was widened from timestamp to text, so that any date in staging stands for a midnight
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

    /** A property as it is declared, with no past. */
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
