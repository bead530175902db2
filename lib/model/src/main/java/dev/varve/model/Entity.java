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
 * A business entity, such as a customer, whose history Varve keeps in one table. Wherever a saved entity refers to one
 * of its properties, it uses that property's exact name.
 *
 * @param slug the entity's name in commands, in the API and in the names of its table and views
 * @param scd the default for its properties and relationships
 * @param effective the date or timestamp property whose value decides which version of each parent a row refers to
 * @param imports if no declared import reads files, this includes the implicit import, which takes uploads
 * @param removedImports when each of its former file imports was removed from the model, by the import's id. Varve
 *     records this itself; it is not part of a model file.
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

    /** Whether a delete in the source marks the key as deleted, or is ignored. */
    public enum Deletes {
        MARK,
        IGNORE
    }

    /** Whether the table has row hash columns ({@code HASH}) or not ({@code COLUMNS}). */
    public enum DeltaDetection {
        HASH,
        COLUMNS
    }

    /** How the entity's relationships are declared as foreign keys in the database. */
    public enum ForeignKeys {
        NONE,
        DISABLED,
        ENFORCED
    }

    /** The properties that form the business key, in order. */
    public List<Property> keys() {
        return properties.stream().filter(Property::key).toList();
    }

    /** The non-key properties of that SCD type. */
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

    /** Whether each new version of the relationship's parent starts a new version of the keys that refer to it. */
    public boolean follows(Relationship relationship) {
        return relationship.scd() == Scd.SCD2 && effective == null;
    }

    public Entity withImports(List<Import> imports) {
        return with(id, properties, relationships, imports);
    }

    public Entity with(int id, List<Property> properties, List<Relationship> relationships, List<Import> imports) {
        return with(id, properties, relationships, imports, removedImports);
    }

    public Entity withRemovedImports(Map<Integer, Instant> removed) {
        return with(id, properties, relationships, imports, removed);
    }

    private Entity with(
            int id,
            List<Property> properties,
            List<Relationship> relationships,
            List<Import> imports,
            Map<Integer, Instant> removedImports) {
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
                removedImports);
    }
}
