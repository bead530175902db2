package dev.varve.model;

import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/**
 * A name such as {@code items.0.sku}, which reaches into the {@link NestedValue} of a column. A column that has the whole
 * name goes first. Otherwise the name is cut at the last dot before which it names a column.
 *
 * @param column as the source spells it: {@code items}
 * @param path the rest of the name: {@code 0.sku}
 */
public record NestedName(String column, String path) {
    /** What the name means among the columns. Empty if it is a column's own name or fits none; several are an ambiguity. */
    public static List<NestedName> among(String name, Collection<String> columns) {
        return name.indexOf('.') < 0 || !DatabaseNames.matches(name, columns).isEmpty()
                ? List.of()
                : cut(name, start -> DatabaseNames.matches(start, columns));
    }

    /** For a name that no column has. {@code matches} gives the columns that a start of it means. */
    public static List<NestedName> cut(String name, Function<String, List<String>> matches) {
        for (int dot = name.lastIndexOf('.'); dot > 0; dot = name.lastIndexOf('.', dot - 1)) {
            List<String> columns = matches.apply(name.substring(0, dot));
            if (!columns.isEmpty()) {
                String path = name.substring(dot + 1);
                return columns.stream()
                        .map(column -> new NestedName(column, path))
                        .toList();
            }
        }
        return List.of();
    }

    /** The columns that the name reads, whole or in part. */
    public static List<String> columnsRead(String name, Collection<String> columns) {
        List<NestedName> nested = among(name, columns);
        return nested.isEmpty()
                ? DatabaseNames.matches(name, columns)
                : nested.stream().map(NestedName::column).toList();
    }
}
