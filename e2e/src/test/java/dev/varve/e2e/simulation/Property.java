package dev.varve.e2e.simulation;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A property other than the key.
 *
 * @param column its column in files and events, which stays when the property is renamed
 * @param types all that it has had, the present one last
 * @param partial whether the import {@link Import#PART} delivers it too
 */
record Property(String column, String name, @Nullable String was, List<Type> types, int scd, boolean partial) {
    static Property of(String column, Type type, int scd, boolean partial) {
        return new Property(column, column, null, List.of(type), scd, partial);
    }

    Type type() {
        return types.get(types.size() - 1);
    }

    /** A value that was stated under any of its types, in the present one. */
    Object current(Object stated) {
        Object value = stated;
        for (Type type : types) {
            value = type.widen(value);
        }
        return value;
    }

    Property renamed(String next) {
        return new Property(column, next, name, types, scd, partial);
    }

    Property widened(Type next) {
        return new Property(
                column,
                name,
                was,
                Stream.concat(types.stream(), Stream.of(next)).toList(),
                scd,
                partial);
    }

    Property withScd(int next) {
        return new Property(column, name, was, types, next, partial);
    }
}
