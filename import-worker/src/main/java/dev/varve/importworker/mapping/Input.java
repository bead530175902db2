package dev.varve.importworker.mapping;

import dev.varve.core.model.Mapping;
import dev.varve.core.value.ValueType;

/** A source column as an expression reads it. */
public record Input(Mapping.Column column, ValueType type) {
    /** The same for every model that reads the column in the same way. */
    public String name() {
        return String.join("|", column.names()) + " " + type.word()
                + (column.unit() == null ? "" : " " + column.unit())
                + (column.scale() == null ? "" : " " + column.scale());
    }
}
