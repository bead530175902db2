package dev.varve.modelservice.console.model;

import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.model.Property;
import dev.varve.model.Source;
import dev.varve.modelservice.console.Form;
import dev.varve.modelservice.http.JsonBodies;
import dev.varve.modelservice.model.ModelVersions;
import java.util.List;

/**
 * An entity that is new or has lost its key. It lives in the page alone, which sends it back with each edit.
 *
 * @param sources that its imports need and the model lacks
 * @param notes what the wizard found
 */
public record EntityDraft(Entity entity, List<Source> sources, List<String> notes) {
    static final String FIELD = "draft";

    /** What the panel showed: its draft, or else its entity. */
    static EntityDraft shown(Form form, Model model) {
        return form.flag(FIELD)
                ? JsonBodies.read(form.raw(FIELD), EntityDraft.class)
                : new EntityDraft(
                        withoutPastRenames(ModelVersions.entity(model, form.text("entity"))), List.of(), List.of());
    }

    /** So that {@code was} tells only of renames that are still to be made. */
    private static Entity withoutPastRenames(Entity entity) {
        List<Property> properties = entity.properties().stream()
                .map(one -> new Property(
                        one.id(), one.name(), one.type(), one.key(), one.scd(), one.expression(), one.unknown(), null))
                .toList();
        return entity.with(entity.id(), properties, entity.relationships(), entity.imports());
    }

    EntityDraft with(Entity edited) {
        return new EntityDraft(edited, sources, notes);
    }
}
