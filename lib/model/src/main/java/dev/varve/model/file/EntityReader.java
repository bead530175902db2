package dev.varve.model.file;

import dev.varve.model.DatabaseNames;
import dev.varve.model.Entity;
import dev.varve.model.Property;
import dev.varve.model.Relationship;
import dev.varve.model.Rule;
import dev.varve.model.Scd;
import dev.varve.model.value.BadValue;
import dev.varve.model.value.ValueType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads one item of a model file's {@code entities}. All ids in the result are 0, and its references to other entities
 * and to sources are not resolved yet.
 */
final class EntityReader {
    private record DeclaredProperty(YamlFields fields, String name, boolean key) {}

    private record DeclaredRelationship(YamlFields fields, List<String> via) {}

    private final YamlFields entity;
    private final ProblemReport report;
    private final Scd byDefault;
    private final List<DeclaredProperty> properties;
    private final PropertyNames names;
    private final List<DeclaredRelationship> relationships;

    /**
     * The SCD types that are declared or inferred, by property name and by relationship index. The rest take the
     * default.
     */
    private final Map<String, Scd> propertyScds = new HashMap<>();

    private final Map<Integer, Scd> relationshipScds = new HashMap<>();

    EntityReader(YamlValue node, ProblemReport report) {
        this.report = report;
        entity = new YamlFields(
                node,
                "an entity",
                report,
                "title",
                "slug",
                "description",
                "scd",
                "deletes",
                "delta_detection",
                "foreign_keys",
                "effective",
                "properties",
                "relationships",
                "rules",
                "imports");
        byDefault = entity.choice("scd", Scd.class).orElse(Scd.SCD2);
        entity.require("properties");
        properties = entity.list("properties").stream()
                .map(item -> new YamlFields(
                        item, "a property", report, "name", "type", "key", "scd", "expression", "unknown", "was"))
                .map(fields -> new DeclaredProperty(fields, fields.requiredText("name"), fields.flag("key", false)))
                .toList();
        names = new PropertyNames(
                properties.stream().map(DeclaredProperty::name).toList());
        relationships = entity.list("relationships").stream()
                .map(item -> new YamlFields(item, "a relationship", report, "to", "role", "via", "scd"))
                .map(fields -> new DeclaredRelationship(
                        fields,
                        fields.requiredNames("via").stream().map(names::exact).toList()))
                .toList();
    }

    Entity read() {
        inferScds();
        String title = entity.requiredText("title");
        String effective = entity.text("effective");
        return new Entity(
                0,
                title,
                Objects.requireNonNullElseGet(entity.text("slug"), () -> DatabaseNames.slug(title)),
                entity.text("description"),
                byDefault,
                entity.choice("deletes", Entity.Deletes.class).orElse(Entity.Deletes.MARK),
                entity.choice("delta_detection", Entity.DeltaDetection.class).orElse(Entity.DeltaDetection.HASH),
                entity.choice("foreign_keys", Entity.ForeignKeys.class).orElse(Entity.ForeignKeys.DISABLED),
                effective == null ? null : names.exact(effective),
                properties.stream().map(this::property).toList(),
                IntStream.range(0, relationships.size())
                        .mapToObj(this::relationship)
                        .toList(),
                entity.list("rules").stream().map(this::rule).toList(),
                entity.list("imports").stream()
                        .map(item -> ImportReader.read(item, names, report))
                        .toList(),
                Map.of());
    }

    /**
     * Infers SCD types. A relationship and its {@code via} properties must have the same one, so a file need only
     * declare it on one of them. This repeats until nothing changes, as relationships can share a property.
     */
    private void inferScds() {
        for (DeclaredProperty property : properties) {
            Optional<Scd> scd = property.fields().choice("scd", Scd.class);
            if (!property.key()) {
                scd.ifPresent(stated -> propertyScds.put(property.name(), stated));
            } else if (scd.isPresent()) {
                report.warn(property.fields().at("scd"), "a key never changes, so its scd is ignored. Remove it.");
            }
        }
        List<String> keys = properties.stream()
                .filter(DeclaredProperty::key)
                .map(DeclaredProperty::name)
                .toList();
        int settled = -1;
        while (settled < relationshipScds.size()) {
            settled = relationshipScds.size();
            for (int i = 0; i < relationships.size(); i++) {
                DeclaredRelationship relationship = relationships.get(i);
                Scd scd = relationship
                        .fields()
                        .choice("scd", Scd.class)
                        .or(() -> relationship.via().stream()
                                .map(propertyScds::get)
                                .filter(Objects::nonNull)
                                .findFirst())
                        .orElse(null);
                if (scd != null) {
                    relationshipScds.put(i, scd);
                    relationship.via().stream()
                            .filter(name -> !keys.contains(name))
                            .forEach(name -> propertyScds.putIfAbsent(name, scd));
                }
            }
        }
    }

    private Property property(DeclaredProperty property) {
        YamlFields fields = property.fields();
        ValueType type = fields.choice("type", ValueType.class).orElse(ValueType.TEXT);
        return new Property(
                0,
                property.name(),
                type,
                property.key(),
                propertyScds.getOrDefault(property.name(), byDefault),
                fields.text("expression"),
                unknown(fields, type),
                fields.text("was"));
    }

    private @Nullable String unknown(YamlFields property, ValueType type) {
        if (property.written("unknown") && property.get("unknown").isEmpty()) {
            report.refuse(
                    property.at("unknown"), "the unknown member holds no nulls. Give 'unknown' a value, or remove it.");
        }
        String text = property.text("unknown");
        try {
            String value = text == null ? null : type.canonical(text);
            return type.unknown().equals(value) ? null : value;
        } catch (BadValue bad) {
            report.refuse(
                    property.at("unknown"),
                    "the unknown value " + bad.getMessage() + ". Give one of the type " + type.word() + ".");
            return null;
        }
    }

    private Relationship relationship(int index) {
        DeclaredRelationship relationship = relationships.get(index);
        YamlFields fields = relationship.fields();
        return new Relationship(
                fields.requiredText("to"),
                fields.text("role"),
                relationship.via(),
                relationshipScds.getOrDefault(index, byDefault));
    }

    private Rule rule(YamlValue node) {
        YamlFields rule = new YamlFields(node, "a rule", report, "name", "check", "action");
        return new Rule(
                rule.requiredText("name"),
                rule.requiredText("check"),
                rule.choice("action", Rule.Action.class).orElse(Rule.Action.WARN));
    }
}
