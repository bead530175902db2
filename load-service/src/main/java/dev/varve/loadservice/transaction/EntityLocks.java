package dev.varve.loadservice.transaction;

import dev.varve.fold.schema.Migration;
import dev.varve.model.Entity;
import dev.varve.model.Model;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The locks that a transaction needs: exclusive on each entity that it may write, and shared on their parents. */
public record EntityLocks(SortedMap<Integer, Boolean> exclusiveById) {
    /** A load may write the entity and its descendants. */
    public static EntityLocks forLoad(Model model, Entity entity) {
        return writing(model, Stream.of(entity));
    }

    /** A migration takes the locks that loads of the changed entities would, and locks those that it deletes. */
    public static EntityLocks forMigration(Migration migration) {
        Set<Integer> changed = migration.changedEntities();
        EntityLocks locks = writing(migration.to(), changed.stream().flatMap(id -> migration.to().entity(id).stream()));
        changed.forEach(id -> locks.exclusiveById.put(id, true));
        return locks;
    }

    public static EntityLocks only(int entity) {
        return new EntityLocks(new TreeMap<>(Map.of(entity, true)));
    }

    private static EntityLocks writing(Model model, Stream<Entity> entities) {
        SortedMap<Integer, Boolean> locks = new TreeMap<>();
        entities.flatMap(entity -> model.graph().withDescendants(entity).stream())
                .forEach(entity -> {
                    entity.relationships()
                            .forEach(to -> locks.putIfAbsent(model.parentOf(to).id(), false));
                    locks.put(entity.id(), true);
                });
        return new EntityLocks(locks);
    }
}
