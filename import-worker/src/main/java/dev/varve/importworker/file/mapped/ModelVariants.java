package dev.varve.importworker.file.mapped;

import dev.varve.model.Entity;
import dev.varve.model.Property;
import dev.varve.model.value.ValueType;
import java.util.List;
import java.util.Map;

/**
 * Makes altered copies of an entity and its properties, for the mappers of an adoption and of an aggregation's
 * first step.
 */
public final class ModelVariants {
    private ModelVariants() {}

    public static Entity withoutRules(Entity entity, List<Property> properties) {
        return new Entity(
                entity.id(),
                entity.title(),
                entity.slug(),
                entity.description(),
                entity.scd(),
                entity.deletes(),
                entity.deltaDetection(),
                entity.foreignKeys(),
                entity.effective(),
                properties,
                entity.relationships(),
                List.of(),
                entity.imports(),
                Map.of());
    }

    public static Property withType(Property property, ValueType type) {
        return new Property(
                property.id(),
                property.name(),
                type,
                property.key(),
                property.scd(),
                property.expression(),
                property.unknown(),
                property.was());
    }
}
