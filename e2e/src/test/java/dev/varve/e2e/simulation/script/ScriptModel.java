package dev.varve.e2e.simulation.script;

import dev.varve.model.json.Json;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A script's model. It has three entities: a parent, a hierarchy that refers to itself, and a child of both. Up to two
 * more read entities. An entity comes after its parents and inputs.
 *
 * @param prefix starts the name of each entity, so that several scripts can run on one Varve
 * @param keyType the type of every business key, and so of every {@code via} property
 */
public record ScriptModel(
        String prefix, List<ScriptEntity> entities, ScriptType keyType, String hashAlgorithm, boolean persistValidity) {
    public static final String PARENT = "region";
    public static final String HIERARCHY = "employee";
    public static final String CHILD = "sale";
    public static final String FIRST_READER = "merged";
    public static final String SECOND_READER = "mart";

    /** The entities of files and events, parents first. */
    static final List<String> NAMES = List.of(PARENT, HIERARCHY, CHILD);

    public ScriptEntity entity(String name) {
        return entities.stream()
                .filter(entity -> entity.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    public List<ScriptEntity> readers() {
        return entities.stream().filter(entity -> entity.reading() != null).toList();
    }

    /** Whether the reader's rows are made of that entity's, directly or through another reader. */
    public boolean readsFrom(String reader, String entity) {
        ScriptReading reading = entity(reader).reading();
        return reading != null
                && reading.inputs().stream().anyMatch(input -> input.equals(entity) || readsFrom(input, entity));
    }

    boolean isRead(String entity, String column) {
        return readers().stream().anyMatch(reader -> reader.reading().reads(entity, column));
    }

    /** Whether the values of that column are business keys, and so have the {@link #keyType}. */
    public static boolean holdsKeys(String column) {
        return column.equals(ScriptEntity.KEY) || NAMES.contains(column);
    }

    /** The entity's name in Varve, which is also the name of its topic. */
    public String slug(String name) {
        return prefix + "_" + name;
    }

    /** The column in which a child holds that parent's surrogate key. */
    public String referenceColumn(String parent) {
        return slug(parent) + "_of_sk";
    }

    public ScriptModel with(ScriptEntity next) {
        List<ScriptEntity> all = entities.stream()
                .map(old -> old.name().equals(next.name()) ? next : old)
                .toList();
        return new ScriptModel(prefix, all, keyType, hashAlgorithm, persistValidity);
    }

    public ScriptModel plus(ScriptEntity added) {
        List<ScriptEntity> all =
                Stream.concat(entities.stream(), Stream.of(added)).toList();
        return new ScriptModel(prefix, all, keyType, hashAlgorithm, persistValidity);
    }

    /** The model file, as JSON, in which each entity of files and events has those imports. */
    public String file(Set<ScriptImport> imports) {
        return Json.write(Map.of(
                "settings", Map.of("hash_algorithm", hashAlgorithm, "persist_validity", persistValidity),
                "sources",
                        List.of(
                                Map.of("name", "simulated_files", "files", Map.of("delimiter", ",", "decimal", ".")),
                                Map.of("name", "simulated_events", "kafka", Map.of("format", "debezium")),
                                Map.of("name", ScriptReading.SOURCE, "entities", Map.of())),
                "entities",
                        entities.stream()
                                .map(entity -> declare(entity, imports))
                                .toList()));
    }

    private Map<String, Object> declare(ScriptEntity entity, Set<ScriptImport> imports) {
        Map<String, Object> declared = new TreeMap<>(entity.options());
        declared.put("title", slug(entity.name()));
        Map<String, Object> key = Map.of("name", "id", "type", keyType.word(), "key", true);
        declared.put(
                "properties",
                Stream.concat(Stream.of(key), entity.properties().stream().map(this::declare))
                        .toList());
        declared.put(
                "relationships",
                entity.parents().stream()
                        .map(parent -> Map.of(
                                "to",
                                slug(parent),
                                "role",
                                "of",
                                "via",
                                List.of(entity.property(parent).name())))
                        .toList());
        declared.put(
                "imports",
                entity.reading() == null
                        ? imports.stream()
                                .map(anImport -> declare(entity, anImport))
                                .toList()
                        : List.of(entity.reading().declare(entity, this)));
        if (entity.fact()) {
            declared.put("effective", entity.property(ScriptEntity.DAY).name());
        }
        return declared;
    }

    private Map<String, Object> declare(ScriptProperty property) {
        ScriptType type = holdsKeys(property.column()) ? keyType : property.type();
        Map<String, Object> declared =
                new TreeMap<>(Map.of("name", property.name(), "type", type.word(), "scd", property.scd()));
        if (property.was() != null) {
            declared.put("was", property.was());
        }
        return declared;
    }

    private Map<String, Object> declare(ScriptEntity entity, ScriptImport anImport) {
        Map<String, Object> declared = new TreeMap<>();
        declared.put("name", anImport.word());
        declared.put("source", anImport == ScriptImport.LIVE ? "simulated_events" : "simulated_files");
        declared.put("from", anImport == ScriptImport.LIVE ? slug(entity.name()) : anImport.word() + ".csv");
        declared.put(
                "mappings",
                entity.properties().stream()
                        .filter(anImport::delivers)
                        .collect(Collectors.toMap(ScriptProperty::name, ScriptProperty::column)));
        declared.put(
                "omit",
                entity.properties().stream()
                        .filter(property -> !anImport.delivers(property))
                        .map(ScriptProperty::name)
                        .toList());
        entity.filter().where().ifPresent(where -> declared.put("where", where));
        if (anImport == ScriptImport.DATED) {
            declared.put("time", "at");
        }
        return declared;
    }
}
