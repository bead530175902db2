package dev.varve.core.model;

import dev.varve.core.value.ValueType;
import org.jspecify.annotations.Nullable;

/**
 * One attribute of an entity.
 *
 * @param expression derives the value from other properties
 * @param unknown the value in the unknown member, as canonical text
 * @param was the name before a rename
 */
public record Property(
        int id,
        String name,
        ValueType type,
        boolean key,
        Scd scd,
        @Nullable String expression,
        @Nullable String unknown,
        @Nullable String was) {

    public String column() {
        return Names.column(name);
    }

    public String unknownValue() {
        return unknown == null ? type.unknown() : unknown;
    }
}
