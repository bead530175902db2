package dev.varve.model.plan;

import dev.varve.model.DatabaseNames;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Model;
import dev.varve.model.Property;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Matches the properties and imports of an entity in the next model to those in the current model that they continue.
 */
final class Predecessors {
    private Predecessors() {}

    /**
     * The old property that each new one continues, by the new one's name: the one that its {@code was} names, or else
     * the one with the same column. A property that continues none has no entry.
     */
    static Map<String, Property> ofProperties(Entity old, Entity next) {
        Map<String, Property> unclaimed = new HashMap<>();
        old.properties().forEach(property -> unclaimed.put(property.column(), property));
        Map<String, Property> found = new HashMap<>();
        for (Property property : renamed(Map.copyOf(unclaimed), next)) {
            Property earlier = unclaimed.remove(formerColumn(property));
            if (earlier != null) {
                found.put(property.name(), earlier);
            }
        }
        for (Property property : next.properties()) {
            found.computeIfAbsent(property.name(), name -> unclaimed.remove(property.column()));
        }
        return found;
    }

    /**
     * The properties whose {@code was} asks for a rename that has not been applied yet.
     *
     * <p>A {@code was} may stay in the file after its rename. If {@code b} has {@code was: a} and a new property
     * {@code a} is added later, {@code b} must not take over that one's history too. But two properties that swap their
     * names in one step are both renamed.
     */
    private static List<Property> renamed(Map<String, Property> old, Entity next) {
        List<Property> pending = next.properties().stream()
                .filter(property -> old.containsKey(formerColumn(property)))
                .filter(property -> !formerColumn(old.get(property.column())).equals(formerColumn(property)))
                .toList();
        Set<String> givenUp = pending.stream().map(Predecessors::formerColumn).collect(Collectors.toSet());
        return pending.stream()
                .filter(property -> !old.containsKey(property.column()) || givenUp.contains(property.column()))
                .toList();
    }

    /** The old name of a property, given the result of {@link #ofProperties}; empty if the property is new. */
    static String formerName(String name, Map<String, Property> predecessors) {
        Property earlier = predecessors.get(name);
        return earlier == null ? "" : earlier.name();
    }

    private static String formerColumn(@Nullable Property property) {
        return property == null || property.was() == null ? "" : DatabaseNames.column(property.was());
    }

    /**
     * The old import that each new one continues, by the new one's name. Imports are matched by name, then by source
     * and {@code from}, and last an implicit import is matched with any that is left. Imports of files, of events
     * and of entities each continue only their own kind.
     */
    static Map<String, Import> ofImports(Model current, List<Import> old, Model next, List<Import> imports) {
        List<BiPredicate<Import, Import>> criteria = List.of(
                (before, after) -> before.source() != null
                        && after.source() != null
                        && before.name().equals(after.name()),
                (before, after) -> Objects.equals(before.source(), after.source())
                        && before.from().equals(after.from()),
                (before, after) -> before.source() == null || after.source() == null);
        List<Import> unclaimed = new ArrayList<>(old);
        Map<String, Import> found = new HashMap<>();
        for (BiPredicate<Import, Import> alike : criteria) {
            for (Import after : imports) {
                unclaimed.stream()
                        .filter(before -> !found.containsKey(after.name())
                                && current.readsFiles(before) == next.readsFiles(after)
                                && current.readsEntities(before) == next.readsEntities(after)
                                && alike.test(before, after))
                        .findFirst()
                        .ifPresent(before -> {
                            found.put(after.name(), before);
                            unclaimed.remove(before);
                        });
            }
        }
        return found;
    }
}
