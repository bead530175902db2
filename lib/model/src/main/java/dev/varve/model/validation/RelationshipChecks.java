package dev.varve.model.validation;

import static dev.varve.model.value.BadValue.quote;

import dev.varve.expression.text.Suggestions;
import dev.varve.model.DatabaseNames;
import dev.varve.model.Entity;
import dev.varve.model.Keywords;
import dev.varve.model.Model;
import dev.varve.model.Property;
import dev.varve.model.Relationship;
import dev.varve.model.value.ValueType;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Checks an entity's relationships and the settings that act on them. */
final class RelationshipChecks {
    private RelationshipChecks() {}

    static void check(Model model, Entity entity, ModelLocation place) {
        for (int i = 0; i < entity.relationships().size(); i++) {
            Relationship relationship = entity.relationships().get(i);
            ModelLocation at = place.at("relationships", i);
            checkRole(relationship, at.at("role"));
            checkVia(entity, relationship, at.at("via"));
            Optional<Entity> parent = model.entity(relationship.to());
            if (parent.isPresent()) {
                checkAgainstKeys(entity, relationship, parent.get(), at.at("via"));
            } else {
                List<String> slugs = model.entities().stream().map(Entity::slug).toList();
                at.at("to")
                        .refuse("there is no entity " + quote(relationship.to()) + "."
                                + Suggestions.didYouMean(relationship.to(), slugs)
                                + " Apply a parent before its children, or with them.");
            }
        }
        checkEffective(entity, place.at("effective"));
        if (entity.relationships().isEmpty() && entity.foreignKeys() == Entity.ForeignKeys.ENFORCED) {
            place.at("foreign_keys")
                    .warn("foreign_keys has nothing to enforce until " + entity.slug() + " has a relationship.");
        }
    }

    private static void checkRole(Relationship relationship, ModelLocation at) {
        String role = relationship.role();
        if (role != null
                && NameChecks.check("role", role, at)
                && DatabaseNames.normalize(role).isEmpty()) {
            at.refuse("the role " + quote(role) + " has no letter or digit to name its column with. Rename it.");
        }
    }

    private static void checkVia(Entity entity, Relationship relationship, ModelLocation at) {
        for (String name : relationship.via()) {
            Property property = entity.property(name).orElse(null);
            if (property == null) {
                at.refuse(NameChecks.noProperty(entity, "via", name));
            } else if (!property.key() && property.scd() != relationship.scd()) {
                at.refuse("the relationship to " + relationship.to() + " has scd " + Keywords.of(relationship.scd())
                        + ", but its via property " + quote(name) + " has scd " + Keywords.of(property.scd())
                        + ". Give both the same.");
            }
        }
    }

    private static void checkAgainstKeys(Entity entity, Relationship relationship, Entity parent, ModelLocation at) {
        List<Property> keys = parent.keys();
        if (keys.isEmpty()) {
            return;
        }
        if (keys.size() != relationship.via().size()) {
            at.refuse("via needs one property for each key of " + parent.slug() + ", in this order: "
                    + keys.stream().map(Property::name).collect(Collectors.joining(", ")) + ". It has "
                    + relationship.via().size() + ".");
            return;
        }
        for (int i = 0; i < keys.size(); i++) {
            Property key = keys.get(i);
            entity.property(relationship.via().get(i))
                    .filter(via -> via.type() != key.type())
                    .ifPresent(via -> at.refuse("the via property " + quote(via.name()) + " is "
                            + via.type().word() + ", but the key " + quote(key.name()) + " of " + parent.slug() + " is "
                            + key.type().word() + ". Give both the same type."));
        }
    }

    private static void checkEffective(Entity entity, ModelLocation at) {
        String name = entity.effective();
        if (name == null) {
            return;
        }
        ValueType type = entity.property(name).map(Property::type).orElse(null);
        if (type == null) {
            at.refuse(NameChecks.noProperty(entity, "effective", name));
        } else if (type != ValueType.DATE && type != ValueType.TIMESTAMP) {
            at.refuse("effective names " + quote(name) + ", which is " + type.word()
                    + ". Give it the type date or timestamp.");
        } else if (entity.relationships().isEmpty()) {
            at.warn("effective picks the versions of parents, and " + entity.slug()
                    + " has no relationship. To date its own versions by a column, use an import's 'time'.");
        }
    }
}
