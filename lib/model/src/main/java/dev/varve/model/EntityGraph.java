package dev.varve.model;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.graph.Traverser;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * How a model's entities depend on each other. An entity that refers to another is its child, and one that reads
 * another is its reader. Validation allows no cycle of the two, except that an entity may refer to itself, as a
 * hierarchy does.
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

    /** All entities, each after its parents and its inputs, and otherwise in the model's order. */
    public List<Entity> upstreamFirst() {
        return withUpstream(model.entities());
    }

    /** The given entities and all that they refer to or read, directly or indirectly, each after its parents and inputs. */
    public List<Entity> withUpstream(List<Entity> entities) {
        return ImmutableList.copyOf(Traverser.forGraph(this::parentsAndInputs).depthFirstPostOrder(entities));
    }

    /** The entities that read that one, directly or through other readers, each after its inputs. */
    public List<Entity> allReadersOf(Entity input) {
        Set<Entity> readers =
                ImmutableSet.copyOf(Traverser.forGraph(model::readersOf).breadthFirst(model.readersOf(input)));
        return upstreamFirst().stream().filter(readers::contains).toList();
    }

    private List<Entity> parentsAndInputs(Entity entity) {
        return Stream.concat(
                        entity.relationships().stream().map(model::parentOf),
                        model.readingImports(entity).stream().flatMap(anImport -> model.inputsOf(anImport).stream()))
                .toList();
    }

    private static boolean refers(Entity child, Entity parent) {
        return child.relationships().stream()
                .anyMatch(relationship -> relationship.to().equals(parent.slug()));
    }
}
