package dev.varve.modelservice.console.imports;

import dev.varve.model.Import;
import dev.varve.model.Mapping;
import dev.varve.model.Property;
import dev.varve.modelservice.console.Form;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A row of the import editor: how the import fills one property. */
public record MappingRow(Property property, Kind kind, String value, Decided decided) {
    public enum Kind {
        /** From the column of the property's name, or by the property's own expression. */
        UNMAPPED,
        COLUMN,
        EXPRESSION,
        OMITTED
    }

    /** Where the row's kind comes from. */
    public enum Decided {
        /** From the saved import, or a button. Typing makes it a guessed one. */
        GIVEN,
        GUESSED,
        CHOSEN
    }

    private MappingRow(Property property, Kind kind, String value) {
        this(property, kind, value, Decided.GIVEN);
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
                form.raw("value." + index).replace("\r\n", "\n"),
                form.flag("decided." + index) ? form.choice("decided." + index, Decided.class) : Decided.GIVEN);
    }

    /** The row with its kind guessed anew, unless that is given or chosen. */
    MappingRow guessed(Collection<String> columns) {
        return isGuessed() ? new MappingRow(property, MappingGuess.of(value, columns), value, decided) : this;
    }

    boolean isGuessed() {
        return decided == Decided.GUESSED;
    }

    /** Whether its text counts. */
    boolean isTyped() {
        return kind == Kind.COLUMN || kind == Kind.EXPRESSION;
    }

    MappingRow byExpression(String expression) {
        return new MappingRow(property, Kind.EXPRESSION, expression);
    }

    MappingRow fromColumn(String column) {
        return new MappingRow(property, Kind.COLUMN, column);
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
        if (!isTyped()) {
            return Optional.empty();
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
