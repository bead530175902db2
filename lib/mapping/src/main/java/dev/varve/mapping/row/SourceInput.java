package dev.varve.mapping.row;

import dev.varve.model.Mapping;
import dev.varve.model.value.ValueType;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A source column as a property or an expression reads it.
 *
 * @param formerNames what earlier model versions read in its place, for the events from before a rename
 * @param ofKey whether the business key is made of it
 */
public record SourceInput(Mapping.Column column, ValueType type, List<String> formerNames, boolean ofKey) {
    /** A column that has had no other name. */
    public SourceInput(Mapping.Column column, ValueType type) {
        this(column, type, List.of(), false);
    }

    /** The same for every model that reads the column in the same way. */
    public String name() {
        return name(String.join("|", column.names()));
    }

    /** The column under its present names, and else under its former ones. */
    public Mapping.Column underAnyName() {
        return column.orElse(formerNames);
    }

    /** Its entry among values that are stored by {@link #name()}, perhaps from before the column was renamed. */
    public @Nullable String valueIn(Map<String, @Nullable String> values) {
        return Stream.concat(Stream.of(name()), underAnyName().names().stream().map(this::name))
                .filter(values::containsKey)
                .findFirst()
                .map(values::get)
                .orElse(null);
    }

    private String name(String columnNames) {
        return columnNames + " " + type.word()
                + (column.unit() == null ? "" : " " + column.unit())
                + (column.scale() == null ? "" : " " + column.scale());
    }
}
