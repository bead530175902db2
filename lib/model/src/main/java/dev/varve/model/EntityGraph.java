package dev.varve.model;

import com.google.common.collect.ImmutableList;
import com.google.common.graph.Traverser;
import java.util.ArrayList;
import java.util.List;

/**
 * The relationships among a model's entities. An entity that refers to another is its child. Validation allows no
 * cycle, except that an entity may refer to itself, as a hierarchy does.
 */
public record EntityGraph(Model model) {
    /** All entities, each after its parents and otherwise in the model's order. */
    public List<Entity> parentsFirst() {
        return withAncestors(model.entities());
    }

    /** The given entities and all that they refer to, directly or indirectly, parents first. */
    public List<Entity> withAncestors(List<Entity> entities) {
        return ImmutableList.copyOf(Traverser.<Entity>forGraph(child ->
                        child.relationships().stream().map(model::parentOf).toList())
                .depthFirstPostOrder(entities));
    }

    /** The entity and all that refer to it, directly or indirectly, parents first. */
    public List<Entity> withDescendants(Entity entity) {
        List<Entity> found = new ArrayList<>(List.of(entity));
        if (children(entity).isEmpty()) {
            return found;
        }
        for (Entity other : parentsFirst()) {
            if (other.id() != entity.id() && found.stream().anyMatch(parent -> refers(other, parent))) {
                found.add(other);
            }
        }
        return found;
    }

    /** The entities that refer to the parent, which includes the parent if it refers to itself. */
    public List<Entity> children(Entity parent) {
        return model.entities().stream().filter(child -> refers(child, parent)).toList();
    }

    private static boolean refers(Entity child, Entity parent) {
        return child.relationships().stream()
                .anyMatch(relationship -> relationship.to().equals(parent.slug()));
    }
}
