package dev.varve.e2e.capture.audit;

import static java.util.stream.Collectors.joining;

import dev.varve.e2e.harness.Dice;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A source's table as it is now, and the entity that reads it. Its key is {@code id}. */
final class AuditedTable {
    /** Transactions change only the rows up to this id. */
    static final int BUSY_ROWS = 30;

    /** A column, under the name of its property. It keeps its former names, the newest first. */
    static final class Column {
        final String property;
        final ColumnType type;
        final List<String> names = new ArrayList<>();
        boolean dropped;

        /** False until Varve has filled its property: until then, no version need show its changes. */
        boolean audited;

        private Column(String property, ColumnType type) {
            this.property = property;
            this.type = type;
            names.add(property);
        }

        String name() {
            return names.get(0);
        }
    }

    final String name;
    final String entity;
    final List<Column> columns = new ArrayList<>();

    /** Each transaction whose audit rows are all later than this one must have its versions. */
    long capturedAfter = Long.MAX_VALUE;

    volatile boolean snapshotted;

    AuditedTable(String name, String entity, List<ColumnType> types) {
        this.name = name;
        this.entity = entity;
        types.forEach(type -> addColumn(type).audited = true);
    }

    Column addColumn(ColumnType type) {
        Column column = new Column("c" + columns.size(), type);
        columns.add(column);
        return column;
    }

    /** The columns that transactions write and that the triggers record. */
    List<Column> auditedColumns() {
        return columns.stream()
                .filter(column -> column.audited && !column.dropped)
                .toList();
    }

    String create() {
        return columns.stream()
                .map(column -> column.name() + " " + column.type.sql())
                .collect(joining(", ", "CREATE TABLE " + name + " (id int PRIMARY KEY, ", ")"));
    }

    /** Adds rows without values that nothing changes, so that a snapshot lasts long enough to be interrupted. */
    String insertIdleRows(int count) {
        return IntStream.rangeClosed(BUSY_ROWS + 1, BUSY_ROWS + count)
                .mapToObj(id -> "(" + id + ")")
                .collect(joining(", ", "INSERT INTO " + name + " (id) VALUES ", ""));
    }

    List<String> auditTriggers(SourceServer server) {
        String state = auditedColumns().stream()
                .map(column -> "'" + column.property + "', " + column.type.audited("NEW." + column.name()))
                .collect(joining(", "));
        return server.auditTriggers(name, server.jsonObject(state));
    }

    String randomChange(SourceServer server, Dice dice) {
        int id = dice.between(1, BUSY_ROWS);
        Column column = dice.oneOf(auditedColumns());
        String update = "UPDATE " + name + " SET " + column.name() + " = " + literal(column, dice);
        return switch (dice.between(1, 12)) {
            case 1 -> "DELETE FROM " + name + " WHERE id = " + id;
            case 2 ->
                keysMayChange()
                        ? "UPDATE " + name + " SET id = " + dice.between(1, BUSY_ROWS) + " WHERE id = " + id
                        : upsert(server, id, dice);
            case 3 -> update + " WHERE id BETWEEN " + id + " AND " + Math.min(id + 3, BUSY_ROWS);
            case 4, 5, 6 -> upsert(server, id, dice);
            default -> update + " WHERE id = " + id;
        };
    }

    /** Before the first snapshot, nothing can tell the large values that a row takes along to its new key. */
    private boolean keysMayChange() {
        return snapshotted || columns.stream().noneMatch(column -> column.type.loggedOnlyIfChanged());
    }

    String upsert(SourceServer server, int id, Dice dice) {
        List<String> names = auditedColumns().stream().map(Column::name).toList();
        String values =
                auditedColumns().stream().map(column -> literal(column, dice)).collect(joining(", "));
        return server.upsert(
                "INSERT INTO %s (id, %s) VALUES (%d, %s)".formatted(name, String.join(", ", names), id, values), names);
    }

    private static String literal(Column column, Dice dice) {
        return dice.percent(15) ? "NULL" : column.type.literals().apply(dice);
    }

    /** Its entity in a model file, which reads each column under all its names and omits the dropped ones. */
    Map<String, Object> declaration(String source) {
        List<Object> properties = new ArrayList<>(List.of(Map.of("name", "id", "type", "integer", "key", true)));
        Map<String, Object> mappings = new LinkedHashMap<>();
        List<String> omit = new ArrayList<>();
        for (Column column : columns) {
            properties.add(Map.of("name", column.property, "type", column.type.propertyType()));
            if (column.dropped) {
                omit.add(column.property);
            } else if (column.names.size() > 1) {
                mappings.put(column.property, Map.of("column", column.names));
            }
        }
        Object live = Map.of("name", "live", "source", source, "from", name, "mappings", mappings, "omit", omit);
        return Map.of("title", entity, "properties", properties, "imports", List.of(live));
    }
}
