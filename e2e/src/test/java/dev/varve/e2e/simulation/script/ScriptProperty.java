package dev.varve.e2e.simulation.script;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A property other than the key.
 *
 * @param column its column in files and events, which stays when the property is renamed
 * @param was its name before the last rename
 * @param types every type that it has had, the present one last
 * @param partial whether the import {@link ScriptImport#PART} delivers it too
 */
public record ScriptProperty(
        String column, String name, @Nullable String was, List<ScriptType> types, int scd, boolean partial) {
    public static ScriptProperty of(String column, ScriptType type, int scd, boolean partial) {
        return new ScriptProperty(column, column, null, List.of(type), scd, partial);
    }

    public ScriptType type() {
        return types.get(types.size() - 1);
    }

    /** Converts a value that a source stated under any of the property's types to the present type, or to null. */
    public @Nullable Object current(Object stated) {
        Object value = stated;
        for (ScriptType type : isNarrowed() ? types.subList(0, types.size() - 1) : types) {
            value = type.widen(value);
        }
        return isNarrowed() ? type().narrow(value) : value;
    }

    /** A narrowed property keeps its type from then on, so that a value tells under which type it was stated. */
    boolean isNarrowed() {
        return types.size() > 1 && types.get(types.size() - 2).narrower().contains(type());
    }

    ScriptProperty renamed(String next) {
        return new ScriptProperty(column, next, name, types, scd, partial);
    }

    public ScriptProperty retyped(ScriptType next) {
        return new ScriptProperty(
                column,
                name,
                was,
                Stream.concat(types.stream(), Stream.of(next)).toList(),
                scd,
                partial);
    }

    public ScriptProperty withScd(int next) {
        return new ScriptProperty(column, name, was, types, next, partial);
    }
}
