package dev.varve.model;

import java.util.List;
import java.util.Optional;

/**
 * Finds the property that a column's name means, in an import that reads entities.
 *
 * @param inputs the entity of each of the import's sides
 */
public record InputColumns(Import anImport, List<Entity> inputs) {
    /** A property of the entity on one side of the import. {@code slot} is its place among that entity's properties. */
    public record InputColumn(int side, Entity entity, Property property, int slot) {
        /** As a plan names it: {@code customer.city}. */
        public String label() {
            return entity.slug() + "." + property.name();
        }
    }

    public static InputColumns of(Model model, Import anImport) {
        return new InputColumns(anImport, model.inputsOf(anImport));
    }

    /** The column of the first of a mapping's alternative names that has one. */
    public Optional<InputColumn> find(List<String> names) {
        return first(ColumnUse.candidates(anImport, names));
    }

    /** Present for each use of a valid model. */
    public Optional<InputColumn> find(ColumnUse use) {
        return first(use.candidates());
    }

    /** The property of that side which has the name, in any case. The name has no alias. */
    public Optional<InputColumn> find(int side, String name) {
        Entity input = inputs.get(side);
        List<String> names = input.properties().stream().map(Property::name).toList();
        return DatabaseNames.matches(name, names).stream()
                .findFirst()
                .flatMap(input::property)
                .map(property -> new InputColumn(side, input, property, names.indexOf(property.name())));
    }

    /** How a mapping names a property of that side: {@code city}, or {@code address.city} for a join. */
    public String nameOf(int side, String property) {
        return side == 0 ? property : anImport.joins().get(side - 1).alias() + "." + property;
    }

    /** The first of the candidates that its side has. */
    public Optional<InputColumn> first(List<ColumnUse.Candidate> candidates) {
        return candidates.stream()
                .flatMap(candidate -> find(candidate.side(), candidate.name()).stream())
                .findFirst();
    }
}
