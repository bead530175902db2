package dev.varve.modelservice.plan;

import dev.varve.core.model.Entity;
import dev.varve.core.model.Import;
import dev.varve.core.model.Model;
import dev.varve.core.model.Property;
import dev.varve.core.model.Source;
import dev.varve.core.value.ValueType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Gives a valid model its ids and implicit imports. What keeps its id keeps what staging holds under it. */
final class Ids {
    private static final String IMPLICIT_NAME = "upload";

    private final Model current;
    private final Model declared;
    private int lastId;

    private Ids(Model current, Model declared) {
        this.current = current;
        this.declared = declared;
        this.lastId = current.lastId();
    }

    static Model assign(Model current, Model declared) {
        Ids ids = new Ids(current, declared);
        List<Entity> entities = declared.entities().stream().map(ids::entity).toList();
        return new Model(declared.version(), ids.lastId, declared.settings(), declared.sources(), entities);
    }

    private Entity entity(Entity entity) {
        Entity old = current.entity(entity.slug()).orElse(null);
        Map<String, Property> before = old == null ? Map.of() : Predecessors.ofProperties(old, entity);
        Entity kept = old != null && BusinessKeys.same(old, entity, before) ? old : null;
        int id = kept == null ? ++lastId : kept.id();

        List<Property> properties = new ArrayList<>();
        for (Property property : entity.properties()) {
            Property earlier = before.get(property.name());
            properties.add(new Property(
                    earlier != null && earlier.type().widensTo(property.type()) ? earlier.id() : ++lastId,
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
                            && (earlier.type() == ValueType.TIMESTAMP || earlier.wasTimestamp())));
        }

        List<Import> feeds = withImplicit(entity);
        Map<String, Import> earlierFeeds =
                kept == null ? Map.of() : Predecessors.ofImports(current, kept.imports(), declared, feeds);
        List<Import> imports = new ArrayList<>();
        for (Import feed : feeds) {
            Import earlier = earlierFeeds.get(feed.name());
            if (kept == null || earlier == null) {
                imports.add(feed.withIds(++lastId, 0).withFormerColumns(Map.of()));
            } else {
                imports.add(feed.withIds(earlier.id(), earlier.streamJob())
                        .withFormerColumns(
                                Predecessors.readsFiles(declared, feed)
                                        ? Map.of()
                                        : FormerColumns.of(kept.properties(), earlier, properties, feed)));
            }
        }
        return entity.with(id, List.copyOf(properties), entity.relationships(), List.copyOf(imports))
                .withRemovedImports(kept == null ? Map.of() : kept.removedImports());
    }

    private List<Import> withImplicit(Entity entity) {
        List<Import> feeds = new ArrayList<>(entity.imports());
        if (feeds.stream().noneMatch(feed -> declared.sourceOf(feed) instanceof Source.Files)) {
            List<String> taken = feeds.stream().map(Import::name).toList();
            String name = IMPLICIT_NAME;
            for (int number = 2; taken.contains(name); number++) {
                name = IMPLICIT_NAME + number;
            }
            feeds.add(Import.withDefaults(name, null, entity.slug() + ".csv"));
        }
        return feeds;
    }
}
