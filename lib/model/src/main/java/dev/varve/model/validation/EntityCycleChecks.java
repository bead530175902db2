package dev.varve.model.validation;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Model;
import dev.varve.model.Relationship;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Refuses entities that depend on each other in a circle, through relationships, through reading, or through both. */
final class EntityCycleChecks {
    /** That an entity refers to another, or reads it. {@code place} is where the model says so. */
    private record Dependency(String from, String to, boolean reads, ModelLocation place) {
        String phrase() {
            return from + (reads ? " reads " : " refers to ") + to;
        }
    }

    private EntityCycleChecks() {}

    static void check(Model model, ModelLocation entities) {
        // Later entities first, so that a cycle is reported at the one that closed it.
        Map<String, Map<String, Dependency>> dependencies = new LinkedHashMap<>();
        for (Entity entity : Lists.reverse(model.entities())) {
            dependencies.put(entity.slug(), dependenciesOf(model, entity, entities.at(entity.slug())));
        }
        for (List<String> cycle : CycleFinder.in(Maps.transformValues(dependencies, on -> List.copyOf(on.keySet())))) {
            List<Dependency> steps = IntStream.range(1, cycle.size())
                    .mapToObj(i -> dependencies
                            .getOrDefault(cycle.get(i - 1), Map.of())
                            .get(cycle.get(i)))
                    .toList();
            steps.get(0).place().refuse(message(String.join(" -> ", cycle), steps));
        }
    }

    /** By the slug of the entity that it depends on. Where it both refers to one and reads it, reading counts. */
    private static Map<String, Dependency> dependenciesOf(Model model, Entity entity, ModelLocation place) {
        String slug = entity.slug();
        Map<String, Dependency> found = new LinkedHashMap<>();
        for (int i = 0; i < entity.imports().size(); i++) {
            Import anImport = entity.imports().get(i);
            if (ImportChecks.readsEntities(model, anImport)) {
                ModelLocation at = place.at("imports", i);
                anImport.sideNames().forEach(input -> found.putIfAbsent(input, new Dependency(slug, input, true, at)));
            }
        }
        entity.relationships().stream()
                .map(Relationship::to)
                .filter(parent -> !parent.equals(slug))
                .forEach(parent ->
                        found.putIfAbsent(parent, new Dependency(slug, parent, false, place.at("relationships"))));
        return found;
    }

    private static String message(String path, List<Dependency> steps) {
        Dependency first = steps.get(0);
        if (steps.size() == 1) {
            return first.from() + " reads itself, which is a cycle: " + path + ". Read it in a second entity; or, for"
                    + " a value that follows from the same row, give the property an expression.";
        }
        List<Dependency> relationships =
                steps.stream().filter(step -> !step.reads()).toList();
        if (relationships.size() == steps.size()) {
            return "relationships form a cycle: " + path + ". " + wayRound(first);
        }
        return "entities form a cycle: " + path + " ("
                + steps.stream().map(Dependency::phrase).collect(Collectors.joining(", ")) + "). "
                + (relationships.isEmpty()
                        ? "Take out one of those imports, and combine the entities in a further one that reads them."
                        : wayRound(relationships.get(0)));
    }

    private static String wayRound(Dependency relationship) {
        return ("Remove one relationship, such as that of %1$s to %2$s, and keep its via as a plain property. To have"
                        + " that reference all the same, add a third entity, such as %1$s_%2$s, that reads %1$s (from a"
                        + " source with 'entities: {}') and has a relationship to each of the two.")
                .formatted(relationship.from(), relationship.to());
    }
}
