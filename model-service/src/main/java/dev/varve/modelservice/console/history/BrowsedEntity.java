package dev.varve.modelservice.console.history;

import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.model.Property;
import dev.varve.modelservice.console.Lineage;
import dev.varve.modelservice.model.ModelVersions;
import java.util.Comparator;
import java.util.List;

/** What the history pages have in their header: the entity, the open tab, and the open key, if any. */
public record BrowsedEntity(Model model, Entity entity, String tab, List<String> key) {
    static BrowsedEntity of(Model model, String slug, String tab) {
        return new BrowsedEntity(model, ModelVersions.entity(model, slug), tab, List.of());
    }

    static List<Entity> byTitle(Model model) {
        return model.entities().stream()
                .sorted(Comparator.comparing(Entity::title, String.CASE_INSENSITIVE_ORDER))
                .toList();
    }

    public List<Entity> entities() {
        return byTitle(model);
    }

    public List<String> keyNames() {
        return entity.keys().stream().map(Property::name).toList();
    }

    /** The properties that a correction can set. */
    public List<Property> correctable() {
        return entity.properties().stream().filter(property -> !property.key()).toList();
    }

    public Lineage lineage() {
        return Lineage.of(model, entity);
    }

    public boolean streamed() {
        return !model.streamImports(entity).isEmpty();
    }
}
