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

/** Finds which property or import of the current model each one of the next continues. Results go by the new name. */
final class Predecessors {
    private Predecessors() {}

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
     * The properties whose {@code was} is still to be done. One that stayed in the file must not take a second
     * property's history, while names that are swapped or handed on in one step must.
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

    private static String formerColumn(@Nullable Property property) {
        return property == null || property.was() == null ? "" : DatabaseNames.column(property.was());
    }

    static Map<String, Import> ofImports(Model current, List<Import> old, Model next, List<Import> imports) {
        List<BiPredicate<Import, Import>> likenesses = List.of(
                (before, after) -> before.source() != null
                        && after.source() != null
                        && before.name().equals(after.name()),
                (before, after) -> Objects.equals(before.source(), after.source())
                        && before.from().equals(after.from()),
                (before, after) -> before.source() == null || after.source() == null);
        List<Import> unclaimed = new ArrayList<>(old);
        Map<String, Import> found = new HashMap<>();
        for (BiPredicate<Import, Import> alike : likenesses) {
            for (Import after : imports) {
                unclaimed.stream()
                        .filter(before -> !found.containsKey(after.name())
                                && current.readsFiles(before) == next.readsFiles(after)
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
