package dev.varve.model.validation;

import static dev.varve.model.value.BadValue.quote;

import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Keywords;
import dev.varve.model.Mapping;
import dev.varve.model.Property;
import dev.varve.model.Source;
import dev.varve.model.validation.ExpressionChecks.Use;
import dev.varve.model.value.ValueType;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks how one import fills an entity's properties: its mappings, its filter, what it omits and what it aggregates. */
final class MappingChecks {
    private final Entity entity;
    private final Import anImport;
    private final @Nullable Source source;
    private final ExpressionInputs inputs;
    private final ModelLocation place;
    private final Map<String, Boolean> unstated = new HashMap<>();

    /**
     * The properties whose mapping reads no column. All rows of a key have the same value there, so they need no
     * aggregate.
     */
    private final Set<String> constants = new HashSet<>();

    MappingChecks(
            Entity entity, Import anImport, @Nullable Source source, ExpressionInputs inputs, ModelLocation place) {
        this.entity = entity;
        this.anImport = anImport;
        this.source = source;
        this.inputs = inputs;
        this.place = place;
    }

    static boolean aggregates(Import anImport) {
        return anImport.mappings().values().stream().anyMatch(mapping -> mapping.aggregate() != null);
    }

    void check() {
        anImport.mappings()
                .forEach((name, mapping) ->
                        checkMapping(name, mapping, place.at("mappings").at(name)));
        String where = anImport.where();
        if (where != null) {
            ExpressionChecks.checkFilter(where, place.at("where"));
        }
        checkOmitted(place.at("omit"));
        if (aggregates(anImport)) {
            checkAggregation();
        }
    }

    private void checkMapping(String name, Mapping mapping, ModelLocation at) {
        Property property = entity.property(name).orElse(null);
        if (property == null && !name.equals(Import.SOURCE_SYSTEM)) {
            at.refuse(NameChecks.noProperty(entity, "mappings", name));
            return;
        }
        ValueType type = property == null ? ValueType.TEXT : property.type();
        Mapping.Aggregate aggregate = mapping.aggregate();
        if (mapping instanceof Mapping.Column column) {
            checkColumn(name, column, type, at);
        } else if (mapping instanceof Mapping.Computed computed) {
            Use use = aggregate == Mapping.Aggregate.COUNT ? Use.VALUE : Use.of(type);
            ExpressionChecks.check(computed.expression(), null, use, at.at("expression"))
                    .filter(List::isEmpty)
                    .ifPresent(noInputs -> constants.add(name));
        }
        if (aggregate == null) {
            return;
        }
        boolean givesNumber = aggregate != Mapping.Aggregate.MIN && aggregate != Mapping.Aggregate.MAX;
        if (property != null && property.key()) {
            at.at("aggregate")
                    .refuse("rows are grouped by the key " + quote(name)
                            + ", so it can't aggregate. Remove 'aggregate'.");
        } else if (givesNumber && type != ValueType.TEXT && !type.isNumber()) {
            at.at("aggregate")
                    .refuse(Keywords.of(aggregate) + " gives a number, but " + quote(name) + " is " + type.word()
                            + ". Use min or max, or change its type.");
        }
    }

    private void checkColumn(String name, Mapping.Column column, ValueType type, ModelLocation at) {
        boolean number = type.isNumber();
        String wrongType =
                ", but " + quote(name) + " is " + type.word() + ". Remove it, or change the property's type.";
        Integer scale = column.scale();
        if (source instanceof Source.Entities) {
            String reason = "set it in the import that fills the input";
            ImportChecks.notForReading(column.unit() != null, "unit", reason, at);
            ImportChecks.notForReading(scale != null, "scale", reason, at);
        } else if (scale == null) {
            // In a file, only a timestamp takes a unit. In an event, a date or a text can too.
            boolean takesUnit = (source != null && source.hasFiles())
                    ? type == ValueType.TIMESTAMP
                    : !number && type != ValueType.BOOLEAN;
            if (column.unit() != null && !takesUnit) {
                at.at("unit").refuse("unit reads a whole number as a timestamp" + wrongType);
            }
        } else if (source != null && source.hasFiles()) {
            at.at("scale")
                    .refuse("scale reads a base64 decimal in an event, and " + quote(source.name())
                            + " has files. Remove it.");
        } else if (column.unit() != null) {
            at.at("scale").refuse("unit reads a time and scale reads a decimal. Keep one of the two.");
        } else if (!number && type != ValueType.TEXT) {
            at.at("scale").refuse("scale reads a base64 decimal" + wrongType);
        } else if (Math.abs(scale) > ValueType.MOST_DIGITS) {
            at.at("scale")
                    .refuse("scale is past the limit of " + ValueType.MOST_DIGITS
                            + " digits. Give the source column's scale.");
        }
    }

    private void checkOmitted(ModelLocation at) {
        for (String name : anImport.omit()) {
            if (entity.property(name).isEmpty()) {
                at.refuse(NameChecks.noProperty(entity, "omit", name));
            } else if (anImport.mappings().containsKey(name)) {
                at.refuse(quote(name) + " is both mapped and omitted. Remove one of the two.");
            }
        }
        for (Property property : entity.properties()) {
            String name = property.name();
            List<String> missing = unstatedAmong(inputsOf(name));
            if (property.key() && unstated(name)) {
                at.refuse("the import " + quote(anImport.name()) + " omits "
                        + (missing.isEmpty() ? "" : String.join(", ", missing) + " and so ") + "the key " + quote(name)
                        + ", without which no row can be loaded. Deliver it, or map the key.");
            } else if (!missing.isEmpty() && missing.size() < inputsOf(name).size()) {
                at.refuse("the import " + quote(anImport.name()) + " omits " + String.join(", ", missing)
                        + " but not the other inputs of " + quote(name) + ", which it therefore can't work out. Omit "
                        + quote(name) + " too, or map it.");
            }
        }
        inputs.ofRules().forEach((rule, read) -> {
            List<String> missing = unstatedAmong(read);
            if (!missing.isEmpty() && missing.size() < read.size()) {
                at.warn("the import " + quote(anImport.name()) + " omits " + String.join(", ", missing)
                        + ", so the rule " + quote(rule) + " does not check its rows.");
            }
        });
    }

    /** The properties from which this import derives the named one; none if it maps or omits it. */
    private List<String> inputsOf(String name) {
        return anImport.omit().contains(name) || anImport.mappings().containsKey(name)
                ? List.of()
                : inputs.ofProperties().getOrDefault(name, List.of());
    }

    private List<String> unstatedAmong(List<String> names) {
        return names.stream().filter(this::unstated).toList();
    }

    /** Whether the import gives no value for the property, because it omits it or one that it is derived from. */
    private boolean unstated(String name) {
        Boolean known = unstated.get(name);
        if (known != null) {
            return known;
        }
        boolean found = anImport.omit().contains(name);
        for (String input : inputsOf(name)) {
            found |= unstated(input);
        }
        unstated.put(name, found);
        return found;
    }

    private void checkAggregation() {
        ModelLocation mappings = place.at("mappings");
        if (source instanceof Source.Entities) {
            mappings.refuse("aggregate is not for an import that reads entities. Remove it, and aggregate in a view of"
                    + " your own on the entity's table.");
            return;
        }
        if (source != null && !source.hasFiles()) {
            mappings.refuse("aggregate is for files only, and " + quote(source.name()) + " is a stream. Remove it.");
            return;
        }
        if (anImport.deduplicate() != null) {
            place.at("deduplicate")
                    .refuse(
                            "deduplicate keeps one row of each key, so there would be nothing to aggregate. Use one of the two.");
        }
        if (anImport.time() != null) {
            place.at("time")
                    .refuse(
                            "aggregation makes one row of all that a key has, so it can't be dated row by row. Remove time or aggregate.");
        }
        for (Property property : entity.properties()) {
            boolean read = property.expression() == null || anImport.mappings().containsKey(property.name());
            if (read && !property.key() && !anImport.omit().contains(property.name())) {
                requireAggregate(property.name(), mappings);
            }
        }
        if (anImport.mappings().containsKey(Import.SOURCE_SYSTEM)) {
            requireAggregate(Import.SOURCE_SYSTEM, mappings);
        }
    }

    private void requireAggregate(String name, ModelLocation mappings) {
        Mapping mapping = anImport.mappings().get(name);
        if ((mapping == null || mapping.aggregate() == null) && !constants.contains(name)) {
            mappings.at(name)
                    .refuse("the import " + quote(anImport.name())
                            + " groups rows by key, but does not say which value of " + quote(name)
                            + " counts. Map it with an aggregate, such as max, or omit it.");
        }
    }
}
