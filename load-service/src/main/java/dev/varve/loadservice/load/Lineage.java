package dev.varve.loadservice.load;

import dev.varve.model.Entity;
import dev.varve.model.Model;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** Which entities refer to which. */
public final class Lineage {
    private Lineage() {}

    public static List<Entity> parentsFirst(Model model) {
        Set<Entity> ordered = new LinkedHashSet<>();
        model.entities().forEach(entity -> addAfterParents(ordered, entity, model));
        return List.copyOf(ordered);
    }

    /** The entity and all that refer to it, directly or not, parents first. */
    static List<Entity> withDescendants(Model model, Entity entity) {
        List<Entity> family = new ArrayList<>(List.of(entity));
        if (children(model, entity).isEmpty()) {
            return family;
        }
        for (Entity other : parentsFirst(model)) {
            if (other.id() != entity.id() && family.stream().anyMatch(parent -> refers(other, parent))) {
                family.add(other);
            }
        }
        return family;
    }

    /** A hierarchy is among its own children. */
    static List<Entity> children(Model model, Entity parent) {
        return model.entities().stream().filter(child -> refers(child, parent)).toList();
    }

    /** By entity id, whether a load of that family writes it (true) or only reads it (false). */
    static SortedMap<Integer, Boolean> locks(Model model, List<Entity> family) {
        SortedMap<Integer, Boolean> locks = new TreeMap<>();
        for (Entity entity : family) {
            entity.relationships()
                    .forEach(relationship ->
                            locks.putIfAbsent(model.parentOf(relationship).id(), false));
            locks.put(entity.id(), true);
        }
        return locks;
    }

    /** The locks for a migration to that model. The ids are those of the changed entities, deleted ones included. */
    public static SortedMap<Integer, Boolean> locks(Model next, Set<Integer> changed) {
        SortedMap<Integer, Boolean> locks = locks(
                next,
                changed.stream()
                        .flatMap(id -> next.entity(id).stream())
                        .flatMap(entity -> withDescendants(next, entity).stream())
                        .toList());
        changed.forEach(id -> locks.put(id, true));
        return locks;
    }

    private static boolean refers(Entity child, Entity parent) {
        return child.relationships().stream()
                .anyMatch(relationship -> relationship.to().equals(parent.slug()));
    }

    private static void addAfterParents(Set<Entity> ordered, Entity entity, Model model) {
        if (!ordered.contains(entity)) {
            entity.relationships().stream()
                    .map(model::parentOf)
                    .filter(parent -> parent.id() != entity.id())
                    .forEach(parent -> addAfterParents(ordered, parent, model));
            ordered.add(entity);
        }
    }
}
