package dev.varve.modelservice.console;

import dev.varve.model.Entity;
import dev.varve.model.Property;
import dev.varve.modelservice.model.KeyArguments;
import dev.varve.protocol.message.Query;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A table of users' values, as the template tag {@code grid} shows it. */
public record ValueGrid(List<Column> columns, List<List<Cell>> rows) {
    public record Column(String name, boolean key, boolean number) {}

    /** {@code text} is null for a null; {@code link} leads to a key's history. */
    public record Cell(
            @Nullable String text, boolean number, @Nullable String link) {

        public Cell {
            text = text == null ? null : DisplayFormats.start(text);
        }

        public static Cell of(@Nullable String text) {
            return new Cell(text, false, null);
        }
    }

    public static ValueGrid of(Entity entity, List<Map<String, @Nullable String>> rows) {
        List<Column> columns = entity.properties().stream()
                .map(property -> new Column(property.name(), property.key(), number(property)))
                .toList();
        return new ValueGrid(
                columns, rows.stream().map(row -> cells(entity, columns, row)).toList());
    }

    public static ValueGrid of(Query.Sample sample) {
        return new ValueGrid(
                sample.columns().keySet().stream()
                        .map(name -> new Column(name, false, false))
                        .toList(),
                IntStream.range(0, sample.lines().size())
                        .mapToObj(row -> sample.columns().values().stream()
                                .map(values -> Cell.of(values.get(row)))
                                .toList())
                        .toList());
    }

    private static List<Cell> cells(Entity entity, List<Column> columns, Map<String, @Nullable String> row) {
        String history = PageLinks.key(entity.slug(), KeyArguments.of(entity, row));
        return columns.stream()
                .map(column -> new Cell(row.get(column.name()), column.number(), column.key() ? history : null))
                .toList();
    }

    private static boolean number(Property property) {
        return !property.key() && property.type().isNumber();
    }
}
