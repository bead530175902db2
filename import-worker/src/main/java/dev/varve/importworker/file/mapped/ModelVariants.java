package dev.varve.importworker.file.mapped;

import dev.varve.model.Entity;
import dev.varve.model.Property;
import dev.varve.model.value.ValueType;
import java.util.List;
import java.util.Map;

/** Variations of the model, for mapping rows otherwise than an import states it. */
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

    public static Property retyped(Property property, ValueType type) {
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
