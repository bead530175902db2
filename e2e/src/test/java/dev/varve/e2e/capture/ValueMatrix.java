package dev.varve.e2e.capture;

import dev.varve.e2e.harness.VarveClient;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;

/** A table with a column for each type, whose nth row has each type's nth value, or null. */
final class ValueMatrix {
    /** Separates a value's SQL from what a property must hold, where that differs from the SQL without its quotes. */
    private static final String BECOMES = " -> ";

    private record Column(String type, String propertyType, List<String> values) {}

    private final List<Column> columns = new ArrayList<>();

    ValueMatrix add(String type, String propertyType, String... values) {
        columns.add(new Column(type, propertyType, List.of(values)));
        return this;
    }

    String create(String table) {
        return IntStream.range(0, columns.size())
                .mapToObj(i -> "c" + i + " " + columns.get(i).type())
                .collect(Collectors.joining(", ", "CREATE TABLE " + table + " (id int PRIMARY KEY, ", ");"));
    }

    /** The last row has only nulls. */
    String insert(String table, int firstId) {
        return IntStream.range(0, rows())
                .mapToObj(row -> columns.stream()
                        .map(column -> value(column, row).split(BECOMES, -1)[0])
                        .collect(Collectors.joining(", ", "(" + (firstId + row) + ", ", ")")))
                .collect(Collectors.joining(", ", "INSERT INTO " + table + " VALUES ", ";"));
    }

    String[] properties() {
        List<String> properties = new ArrayList<>(List.of("id:integer"));
        IntStream.range(0, columns.size())
                .forEach(i -> properties.add("c" + i + ":" + columns.get(i).propertyType()));
        return properties.toArray(String[]::new);
    }

    void check(SoftAssertions softly, VarveClient varve, String entity, int firstId, String origin) {
        for (int i = 0; i < columns.size(); i++) {
            Column column = columns.get(i);
            softly.assertThat(varve.rows("SELECT c%d FROM cor.cor_en_%s_current WHERE id BETWEEN %d AND %d ORDER BY id"
                            .formatted(i, entity, firstId, firstId + rows() - 1)))
                    .as("%s from %s", column.type(), origin)
                    .isEqualTo(IntStream.range(0, rows())
                            .mapToObj(row -> expected(value(column, row)))
                            .toList());
        }
    }

    private int rows() {
        return columns.stream().mapToInt(column -> column.values().size()).max().orElse(0) + 1;
    }

    private static String value(Column column, int row) {
        return row < column.values().size() ? column.values().get(row) : "null";
    }

    private static String expected(String value) {
        String[] parts = value.split(BECOMES, -1);
        return parts.length > 1 ? parts[1] : value.replaceAll("(?s)^'(.*)'$", "$1");
    }
}
