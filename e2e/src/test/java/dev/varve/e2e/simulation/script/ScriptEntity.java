package dev.varve.e2e.simulation.script;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * An entity with the business key {@code id}. A property whose column is an entity's name holds keys of that entity.
 *
 * @param parents the entities to which it has a relationship, each through the property of that name
 * @param options its settings in the model file, other than {@code effective}
 * @param fact whether the model names its property {@link #DAY} as its {@code effective} time
 * @param reading its only import, if it reads entities; otherwise it has each {@link ScriptImport}
 */
public record ScriptEntity(
        String name,
        List<ScriptProperty> properties,
        List<String> parents,
        Map<String, String> options,
        boolean fact,
        ScriptFilter filter,
        @Nullable ScriptReading reading) {
    public static final String KEY = "id";
    public static final String DAY = "day";

    /** An entity of files and events, without a filter. */
    public ScriptEntity(
            String name,
            List<ScriptProperty> properties,
            List<String> parents,
            Map<String, String> options,
            boolean fact) {
        this(name, properties, parents, options, fact, ScriptFilter.NONE, null);
    }

    /** What the model calls the key, or the property of that column. */
    public String nameOf(String column) {
        return column.equals(KEY) ? KEY : property(column).name();
    }

    public ScriptProperty property(String column) {
        return properties.stream()
                .filter(property -> property.column().equals(column))
                .findFirst()
                .orElseThrow();
    }

    public List<ScriptProperty> withScd(int scd) {
        return properties.stream().filter(property -> property.scd() == scd).toList();
    }

    public boolean historized() {
        return !withScd(2).isEmpty();
    }

    public boolean marksDeletes() {
        return !"ignore".equals(options.get("deletes"));
    }

    public boolean hashed() {
        return !"columns".equals(options.get("delta_detection"));
    }

    ScriptEntity withProperties(List<ScriptProperty> next) {
        return new ScriptEntity(name, next, parents, options, fact, filter, reading);
    }

    public ScriptEntity with(ScriptProperty next) {
        return withProperties(properties.stream()
                .map(old -> old.column().equals(next.column()) ? next : old)
                .toList());
    }

    ScriptEntity withParents(List<String> next) {
        return new ScriptEntity(name, properties, next, options, fact, filter, reading);
    }

    ScriptEntity withOption(String option, String value) {
        Map<String, String> next = new TreeMap<>(options);
        next.put(option, value);
        return new ScriptEntity(name, properties, parents, next, fact, filter, reading);
    }

    public ScriptEntity withFact(boolean next) {
        return new ScriptEntity(name, properties, parents, options, next, filter, reading);
    }

    public ScriptEntity withFilter(ScriptFilter next) {
        return new ScriptEntity(name, properties, parents, options, fact, next, reading);
    }

    public ScriptEntity withReading(ScriptReading next) {
        return new ScriptEntity(name, properties, parents, options, fact, filter, next);
    }
}
