package dev.varve.modelservice.console.model;

import dev.varve.model.DatabaseNames;
import dev.varve.model.Entity;
import dev.varve.model.Relationship;
import dev.varve.model.Scd;
import dev.varve.model.error.Refusal;
import dev.varve.model.value.ValueType;
import dev.varve.modelservice.console.Form;
import dev.varve.modelservice.model.NotFound;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What each form of the panel does to its entity. */
final class EntityEdits {
    static final Entity BLANK = new Entity(
            0,
            "",
            "",
            null,
            Scd.SCD2,
            Entity.Deletes.MARK,
            Entity.DeltaDetection.HASH,
            Entity.ForeignKeys.DISABLED,
            null,
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            Map.of());

    private EntityEdits() {}

    static Entity apply(String edit, Entity entity, Form form) {
        return switch (edit) {
            case "details" -> details(entity, form);
            case "add-property" ->
                PropertyEdits.add(entity, form.text("name"), form.choice("type", ValueType.class), false, null);
            case "add-properties" -> PropertyEdits.addAll(entity, form.text("names"));
            case "change-property" ->
                PropertyEdits.change(
                        entity,
                        property(entity, form),
                        form.text("name"),
                        form.choice("type", ValueType.class),
                        form.choice("scd", Scd.class),
                        form.optional("expression"));
            case "remove-property" -> PropertyEdits.remove(entity, property(entity, form));
            case "set-key" -> PropertyEdits.markKey(entity, property(entity, form), true);
            case "remove-key" -> PropertyEdits.markKey(entity, property(entity, form), false);
            case "build-key" ->
                PropertyEdits.add(entity, form.text("name"), ValueType.TEXT, true, form.text("expression"));
            case "add-relationship" -> relate(entity, form);
            case "remove-relationship" ->
                withRelationships(
                        entity,
                        entity.relationships().stream()
                                .filter(one -> !one.column().equals(form.raw("relationship")))
                                .toList());
            case "remove-import" ->
                entity.withImports(entity.imports().stream()
                        .filter(anImport -> !anImport.name().equals(form.raw("import")))
                        .toList());
            default -> throw new NotFound("There is no such edit.");
        };
    }

    /** The slug is an entity's identity, so it follows the title only until the entity is saved. */
    static Entity details(Entity entity, Form form) {
        String title = form.text("title");
        if (entity.id() == 0 && DatabaseNames.slug(title).isEmpty()) {
            throw new Refusal("The title needs a Latin letter or a digit, to name the entity's table with.");
        }
        return new Entity(
                entity.id(),
                title,
                entity.id() == 0 ? DatabaseNames.slug(title) : entity.slug(),
                form.optional("description"),
                form.choice("scd", Scd.class),
                form.choice("deletes", Entity.Deletes.class),
                entity.deltaDetection(),
                entity.foreignKeys(),
                entity.effective(),
                entity.properties(),
                entity.relationships(),
                entity.rules(),
                entity.imports(),
                Map.of());
    }

    private static Entity relate(Entity entity, Form form) {
        Relationship added = new Relationship(
                form.text("parent"), form.optional("role"), form.all("via"), form.choice("scd", Scd.class));
        List<Relationship> all = new ArrayList<>(entity.relationships());
        all.add(added);
        return PropertyEdits.withScd(withRelationships(entity, all), added.via(), added.scd());
    }

    private static Entity withRelationships(Entity entity, List<Relationship> relationships) {
        return entity.with(entity.id(), entity.properties(), relationships, entity.imports());
    }

    private static String property(Entity entity, Form form) {
        return entity.property(form.raw("property"))
                .orElseThrow(() -> new NotFound(entity.slug() + " has no such property."))
                .name();
    }
}
