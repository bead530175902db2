package dev.varve.modelservice.console.history;

import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.model.Property;
import dev.varve.modelservice.model.ModelVersions;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** What the history pages have in their header: the entity, the open tab, and the key that was searched for, if any. */
public record BrowsedEntity(Model model, Entity entity, String tab, List<String> key) {
    public record Field(Property property, String value) {}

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

    public List<Field> fields() {
        List<Property> keys = entity.keys();
        return IntStream.range(0, keys.size())
                .mapToObj(part -> new Field(keys.get(part), part < key.size() ? key.get(part) : ""))
                .toList();
    }

    public boolean streamed() {
        return !model.streamImports(entity).isEmpty();
    }
}
