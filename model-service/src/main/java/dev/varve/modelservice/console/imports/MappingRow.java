package dev.varve.modelservice.console.imports;

import dev.varve.model.Import;
import dev.varve.model.Mapping;
import dev.varve.model.Property;
import dev.varve.model.error.Refusal;
import dev.varve.modelservice.console.Form;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A row of the import editor: how the import fills one property. */
public record MappingRow(Property property, Kind kind, String value) {
    public enum Kind {
        /** From the column of the property's name, or by the property's own expression. */
        UNMAPPED,
        COLUMN,
        EXPRESSION,
        OMITTED
    }

    static MappingRow of(Property property, Import anImport) {
        Mapping mapping = anImport.mappings().get(property.name());
        if (mapping instanceof Mapping.Column column) {
            return new MappingRow(property, Kind.COLUMN, column.names().get(0));
        }
        if (mapping instanceof Mapping.Computed computed) {
            return new MappingRow(property, Kind.EXPRESSION, computed.expression());
        }
        return new MappingRow(property, anImport.omit().contains(property.name()) ? Kind.OMITTED : Kind.UNMAPPED, "");
    }

    static MappingRow read(Property property, Form form, int index) {
        return new MappingRow(
                property,
                form.choice("kind." + index, Kind.class),
                form.raw("value." + index).replace("\r\n", "\n"));
    }

    /**
     * Whether it needs a text area. A one-line field would drop the line breaks, which end an expression's comments.
     */
    public boolean multiline() {
        return value.contains("\n");
    }

    MappingRow cleared() {
        return new MappingRow(property, Kind.UNMAPPED, "");
    }

    /** What only a model file can set, such as a unit or an aggregate, is kept from the saved mapping. */
    Optional<Mapping> mapping(@Nullable Mapping saved) {
        if (kind == Kind.UNMAPPED || kind == Kind.OMITTED) {
            return Optional.empty();
        }
        if (value.isBlank()) {
            throw new Refusal("The mapping of " + property.name() + " is empty. Fill it in, or remove it.");
        }
        Mapping.Aggregate aggregate = saved == null ? null : saved.aggregate();
        if (kind == Kind.EXPRESSION) {
            return Optional.of(new Mapping.Computed(value, aggregate));
        }
        return Optional.of(column(value, saved));
    }

    static Mapping.Column column(String name, @Nullable Mapping saved) {
        if (saved instanceof Mapping.Column column) {
            return column.names().get(0).equals(name)
                    ? column
                    : new Mapping.Column(List.of(name), column.unit(), column.scale(), column.aggregate());
        }
        return new Mapping.Column(List.of(name), null, null, saved == null ? null : saved.aggregate());
    }
}
