package dev.varve.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A business entity. Wherever a saved entity refers to one of its properties, it uses that property's exact name.
 *
 * @param scd the default of its properties and relationships
 * @param effective the property whose value picks the parents' versions
 * @param imports includes the implicit import where no other reads files
 * @param removedImports by id, when each of its former imports of files left the model. No model file states them.
 */
public record Entity(
        int id,
        String title,
        String slug,
        @Nullable String description,
        Scd scd,
        Deletes deletes,
        DeltaDetection deltaDetection,
        ForeignKeys foreignKeys,
        @Nullable String effective,
        List<Property> properties,
        List<Relationship> relationships,
        List<Rule> rules,
        List<Import> imports,

        @JsonSetter(nulls = Nulls.AS_EMPTY) @JsonInclude(JsonInclude.Include.NON_EMPTY)
        Map<Integer, Instant> removedImports) {

    public enum Deletes {
        MARK,
        IGNORE
    }

    public enum DeltaDetection {
        HASH,
        COLUMNS
    }

    public enum ForeignKeys {
        NONE,
        DISABLED,
        ENFORCED
    }

    public List<Property> keys() {
        return properties.stream().filter(Property::key).toList();
    }

    /** The properties with that historization, without the keys. */
    public List<Property> properties(Scd historization) {
        return properties.stream()
                .filter(property -> !property.key() && property.scd() == historization)
                .toList();
    }

    public Optional<Property> property(String name) {
        return properties.stream()
                .filter(property -> property.name().equals(name))
                .findFirst();
    }

    public Optional<Import> importById(int importId) {
        return imports.stream().filter(anImport -> anImport.id() == importId).findFirst();
    }

    /** Whether a key can have more than one version. */
    public boolean historized() {
        return !properties(Scd.SCD2).isEmpty() || relationships.stream().anyMatch(this::follows);
    }

    /** Whether the parent's new versions start versions of this entity. */
    public boolean follows(Relationship relationship) {
        return relationship.scd() == Scd.SCD2 && effective == null;
    }

    public Entity withImports(List<Import> imports) {
        return with(id, properties, relationships, imports);
    }

    public Entity with(
            int newId, List<Property> newProperties, List<Relationship> newRelationships, List<Import> imports) {
        return new Entity(
                newId,
                title,
                slug,
                description,
                scd,
                deletes,
                deltaDetection,
                foreignKeys,
                effective,
                newProperties,
                newRelationships,
                rules,
                imports,
                removedImports);
    }

    public Entity withRemovedImports(Map<Integer, Instant> removed) {
        return new Entity(
                id,
                title,
                slug,
                description,
                scd,
                deletes,
                deltaDetection,
                foreignKeys,
                effective,
                properties,
                relationships,
                rules,
                imports,
                removed);
    }
}
