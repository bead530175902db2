package dev.varve.e2e.simulation;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * An entity with the business key {@code id}. A property whose column is an entity's name holds keys of that entity.
 *
 * @param parents the entities to which it has a relationship, by such a property
 * @param options its settings in the model file, but for {@code effective}
 * @param fact whether its property {@link #DAY} is {@code effective}
 */
record Entity(String name, List<Property> properties, List<String> parents, Map<String, String> options, boolean fact) {
    static final String DAY = "day";

    Property property(String column) {
        return properties.stream()
                .filter(property -> property.column().equals(column))
                .findFirst()
                .orElseThrow();
    }

    List<Property> withScd(int scd) {
        return properties.stream().filter(property -> property.scd() == scd).toList();
    }

    boolean historized() {
        return !withScd(2).isEmpty();
    }

    boolean marksDeletes() {
        return !"ignore".equals(options.get("deletes"));
    }

    boolean hashed() {
        return !"columns".equals(options.get("delta_detection"));
    }

    Entity withProperties(List<Property> next) {
        return new Entity(name, next, parents, options, fact);
    }

    Entity with(Property next) {
        return withProperties(properties.stream()
                .map(old -> old.column().equals(next.column()) ? next : old)
                .toList());
    }

    Entity withParents(List<String> next) {
        return new Entity(name, properties, next, options, fact);
    }

    Entity withOption(String option, String value) {
        Map<String, String> next = new TreeMap<>(options);
        next.put(option, value);
        return new Entity(name, properties, parents, next, fact);
    }

    Entity withFact(boolean next) {
        return new Entity(name, properties, parents, options, next);
    }
}
