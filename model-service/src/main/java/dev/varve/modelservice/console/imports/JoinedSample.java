package dev.varve.modelservice.console.imports;

import dev.varve.mapping.join.JoinEquality;
import dev.varve.model.DatabaseNames;
import dev.varve.protocol.message.Query;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Joins the previews of an import's inputs, so that mappings can be tried. Each row of the primary preview gets
 * its first partner. A partner that lies beyond its preview reads as null.
 */
final class JoinedSample {
    private JoinedSample() {}

    static Query.@Nullable Sample of(List<ImportInput> inputs, JoinEquality equality) {
        Query.Sample primary = inputs.get(0).sample();
        if (primary == null) {
            return null;
        }
        Map<String, List<@Nullable String>> columns = new LinkedHashMap<>(primary.columns());
        for (ImportInput join : inputs.subList(1, inputs.size())) {
            Query.Sample other = join.sample();
            if (other != null && !join.alias().isEmpty()) {
                List<List<@Nullable String>> theirs =
                        keys(other.columns(), join.right(), other.lines().size(), equality);
                List<Integer> partners = keys(
                                columns, join.left(), primary.lines().size(), equality)
                        .stream()
                        .map(key -> key.isEmpty() || key.contains(null) ? -1 : theirs.indexOf(key))
                        .toList();
                other.columns()
                        .forEach((name, values) -> columns.put(join.alias() + "." + name, pick(values, partners)));
            }
        }
        return new Query.Sample(primary.lines(), columns);
    }

    /** The values of the column that a name means, or null if that is not exactly one. */
    static @Nullable List<@Nullable String> column(Map<String, List<@Nullable String>> columns, String name) {
        List<String> matches = DatabaseNames.matches(name, columns.keySet());
        return matches.size() == 1 ? Objects.requireNonNull(columns.get(matches.get(0))) : null;
    }

    private static List<List<@Nullable String>> keys(
            Map<String, List<@Nullable String>> columns, String names, int rows, JoinEquality equality) {
        return IntStream.range(0, rows)
                .mapToObj(row -> key(columns, names, row, equality))
                .toList();
    }

    private static List<@Nullable String> key(
            Map<String, List<@Nullable String>> columns, String names, int row, JoinEquality equality) {
        List<@Nullable String> key = new ArrayList<>();
        for (String name : ImportInput.names(names)) {
            List<@Nullable String> values = column(columns, name);
            String value = values == null ? null : values.get(row);
            key.add(value == null ? null : equality.key(value));
        }
        return key;
    }

    private static List<@Nullable String> pick(List<@Nullable String> values, List<Integer> rows) {
        List<@Nullable String> picked = new ArrayList<>();
        rows.forEach(row -> picked.add(row < 0 ? null : values.get(row)));
        return picked;
    }
}
