package dev.varve.model.plan;

import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Model;
import dev.varve.model.Property;
import dev.varve.model.Retype;
import dev.varve.model.value.ValueType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Gives a validated model its ids, and adds the implicit import to each entity that has no import of files.
 *
 * <p>Staging stores data by id. So an entity, property or import that continues one of the current model takes over its
 * id and its data, and one with a new id starts empty. An entity gets a new id when its business key changes, and a
 * property that is no key when its type is narrowed; its {@link Retype} then leads to the values under the old id.
 */
final class IdAssigner {
    private final Model current;
    private final Model declared;
    private final Narrowings narrowings;
    private int lastId;

    private IdAssigner(Model current, Model declared, Narrowings narrowings) {
        this.narrowings = narrowings;
        this.current = current;
        this.declared = declared;
        this.lastId = current.lastId();
    }

    static Model assign(Model current, Model declared, Narrowings narrowings) {
        IdAssigner ids = new IdAssigner(current, declared, narrowings);
        List<Entity> entities = declared.entities().stream().map(ids::entity).toList();
        return new Model(
                declared.version(), ids.lastId, declared.settings(), declared.sources(), entities, declared.mirrors());
    }

    private Entity entity(Entity entity) {
        Entity old = current.entity(entity.slug()).orElse(null);
        Map<String, Property> predecessors = old == null ? Map.of() : Predecessors.ofProperties(old, entity);
        List<Import> declaredImports = new ArrayList<>(entity.imports());
        if (declaredImports.stream().noneMatch(declared::readsFiles)) {
            declaredImports.add(ImplicitImport.of(entity, old, predecessors));
        }
        Map<String, Import> earlierImports =
                old == null ? Map.of() : Predecessors.ofImports(current, old.imports(), declared, declaredImports);
        Map<Integer, Import> successors = new HashMap<>();
        for (Import anImport : declaredImports) {
            Import earlier = earlierImports.get(anImport.name());
            if (earlier != null) {
                successors.put(earlier.id(), anImport);
            }
        }
        BiFunction<Property, Property, Narrowings.Narrowing> narrow = (earlier, property) ->
                narrowings.of(Objects.requireNonNull(old), earlier, declared, successors, property);
        BiPredicate<Property, Property> keysStay =
                (earlier, key) -> narrow.apply(earlier, key).survey().lossless();
        Entity kept = old != null && KeyContinuity.same(old, entity, predecessors, keysStay) ? old : null;
        int id = kept == null ? ++lastId : kept.id();
        List<Property> properties = new ArrayList<>();
        for (Property property : entity.properties()) {
            Property earlier = predecessors.get(property.name());
            Property numbered = property(earlier, property, kept != null);
            properties.add(
                    kept == null || earlier == null
                            ? numbered
                            : numbered.withRetypes(retypes(earlier, property, narrow)));
        }
        List<Import> imports = new ArrayList<>();
        for (Import anImport : declaredImports) {
            Import earlier = earlierImports.get(anImport.name());
            if (kept == null || earlier == null) {
                imports.add(anImport.withIds(++lastId, 0).withFormerColumns(Map.of()));
            } else {
                imports.add(anImport.withIds(earlier.id(), earlier.streamJob())
                        .withFormerColumns(
                                declared.readsFiles(anImport) || declared.readsEntities(anImport)
                                        ? Map.of()
                                        : FormerColumns.of(kept.properties(), earlier, properties, anImport)));
            }
        }
        return entity.with(id, List.copyOf(properties), entity.relationships(), List.copyOf(imports))
                .withRemovedImports(kept == null ? Map.of() : kept.removedImports());
    }

    private Property property(@Nullable Property earlier, Property property, boolean keepsHistory) {
        return new Property(
                earlier != null && (earlier.type().widensTo(property.type()) || (keepsHistory && property.key()))
                        ? earlier.id()
                        : ++lastId,
                property.name(),
                property.type(),
                property.key(),
                property.scd(),
                property.expression(),
                property.unknown(),
                property.was() == null && earlier != null && earlier.name().equals(property.name())
                        ? earlier.was()
                        : property.was(),
                earlier != null
                        && property.type() == ValueType.TEXT
                        && (earlier.type() == ValueType.TIMESTAMP || earlier.wasTimestamp()),
                List.of());
    }

    private static List<Retype> retypes(
            Property earlier, Property property, BiFunction<Property, Property, Narrowings.Narrowing> narrow) {
        if (earlier.type() == property.type()) {
            return earlier.retypes();
        }
        return earlier.type().widensTo(property.type())
                ? Narrowings.after(earlier, Retype.widening(earlier.id(), earlier.type(), property.type()))
                : narrow.apply(earlier, property).retypes();
    }
}
