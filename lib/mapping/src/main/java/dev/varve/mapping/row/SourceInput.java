package dev.varve.mapping.row;

import dev.varve.model.Mapping;
import dev.varve.model.value.ValueType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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

    /**
     * Identifies the input in the state that streams store. It stays the same while the column is read in the same way.
     */
    public String name() {
        return name(String.join("|", column.names()));
    }

    /** The column with its former names added, as further alternatives after its present ones. */
    public Mapping.Column underAnyName() {
        return column.orElse(formerNames);
    }

    /** Finds its value among those that are stored by {@link #name()}, also under a name that the column had before. */
    public @Nullable String valueIn(Map<String, @Nullable String> values) {
        return nameIn(values).map(values::get).orElse(null);
    }

    /** Whether {@link #valueIn} finds a value or a null. */
    public boolean isIn(Map<String, @Nullable String> values) {
        return nameIn(values).isPresent();
    }

    /** Its {@link #name()}, and then those under which it may have been stored before. */
    public Stream<String> storedNames() {
        return Stream.concat(Stream.of(name()), underAnyName().names().stream().map(this::name));
    }

    private Optional<String> nameIn(Map<String, @Nullable String> values) {
        return storedNames().filter(values::containsKey).findFirst();
    }

    private String name(String columnNames) {
        return columnNames + " " + type.word()
                + (column.unit() == null ? "" : " " + column.unit())
                + (column.scale() == null ? "" : " " + column.scale());
    }
}
