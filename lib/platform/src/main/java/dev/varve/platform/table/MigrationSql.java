package dev.varve.platform.table;

import static java.util.stream.Collectors.joining;

import dev.varve.platform.table.EntityTable.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The statements that create one entity's table or bring it into a new shape. */
final class MigrationSql {
    private final EntityTable before;
    private final EntityTable after;
    private final List<String> statements = new ArrayList<>();

    private MigrationSql(EntityTable before, EntityTable after) {
        this.before = before;
        this.after = after;
    }

    /** Its first load builds the table's {@linkplain EntityTable#indexes other indexes}. */
    static List<String> create(EntityTable table) {
        List<String> statements = new ArrayList<>();
        String columns = table.columns().stream()
                .map(column -> "    " + column.name() + " " + column.type() + (column.required() ? " NOT NULL" : ""))
                .collect(joining(",\n"));
        // Free space in each page lets closing a version leave the indexes alone.
        statements.add(
                "CREATE TABLE %s (\n%s,\n    CONSTRAINT entity_%d_pkey PRIMARY KEY (%s)\n) WITH (fillfactor = 90)"
                        .formatted(table.name(), columns, table.entity().id(), table.surrogateKey()));
        statements.add("INSERT INTO %s VALUES (%s)"
                .formatted(
                        table.name(),
                        table.columns().stream().map(Column::unknown).collect(joining(", "))));
        Views.of(table).forEach((view, query) -> statements.add("CREATE VIEW " + view + " AS " + query));
        statements.addAll(Views.createAtFunction(table));
        return statements;
    }

    static List<String> drop(EntityTable table) {
        return List.of(
                Views.dropAtFunction(table),
                "DROP VIEW IF EXISTS " + String.join(", ", Views.of(table).keySet()),
                "DROP TABLE IF EXISTS " + table.name());
    }

    static List<String> alter(EntityTable before, EntityTable after) {
        MigrationSql change = new MigrationSql(before, after);
        change.plan();
        return change.statements;
    }

    private void plan() {
        Map<String, String> oldViews = Views.of(before);
        Map<String, String> newViews = Views.of(after);
        // A view can gain columns and rename them in place; for all else it must go.
        boolean viewsSurvive = before.storesEnd() == after.storesEnd()
                && before.entity().historized() == after.entity().historized()
                && before.columns().stream()
                        .allMatch(column -> in(after, column)
                                .filter(next -> next.type().equals(column.type()))
                                .isPresent());
        // The function has the row type of what it reads, and so follows added and renamed columns by itself.
        boolean functionSurvives = viewsSurvive && Views.allVersions(before).equals(Views.allVersions(after));
        if (!functionSurvives) {
            statements.add(Views.dropAtFunction(before));
        }
        List<String> keptViews = new ArrayList<>();
        for (String view : oldViews.keySet()) {
            if (viewsSurvive && newViews.containsKey(view)) {
                keptViews.add(view);
            } else {
                statements.add("DROP VIEW IF EXISTS " + view);
            }
        }
        before.indexes().stream().filter(index -> lacks(after, index)).forEach(index -> statements.add(index.drop()));
        if (before.entity().historized() && !after.entity().historized()) {
            statements.add(
                    "DELETE FROM %s WHERE %s <> %s".formatted(before.name(), EntityTable.FROM, EntityTable.BEGIN));
        }
        before.columns().stream()
                .filter(column -> in(after, column).isEmpty())
                .forEach(column -> alter("DROP COLUMN " + column.name()));
        rename(keptViews);
        addAndWiden();
        after.indexes().stream().filter(index -> lacks(before, index)).forEach(index -> statements.add(index.create()));

        boolean gains =
                after.columns().stream().anyMatch(column -> in(before, column).isEmpty());
        newViews.forEach((view, query) -> {
            if (gains || !keptViews.contains(view) || !query.equals(oldViews.get(view))) {
                statements.add("CREATE OR REPLACE VIEW " + view + " AS " + query);
            }
        });
        if (!functionSurvives) {
            statements.addAll(Views.createAtFunction(after));
        }
    }

    /** Where one column takes another's name, all pass through a name of their own. */
    private void rename(List<String> views) {
        List<Column> renamed = before.columns().stream()
                .filter(column -> in(after, column)
                        .filter(next -> !next.name().equals(column.name()))
                        .isPresent())
                .toList();
        boolean swaps = renamed.stream()
                .anyMatch(column ->
                        renamed.stream().anyMatch(other -> other.name().equals(newName(column))));
        if (swaps) {
            renamed.forEach(column -> rename(views, column.name(), EntityTable.quote(column.id())));
        }
        renamed.forEach(
                column -> rename(views, swaps ? EntityTable.quote(column.id()) : column.name(), newName(column)));
    }

    private void rename(List<String> views, String from, String to) {
        alter("RENAME COLUMN " + from + " TO " + to);
        views.forEach(view -> statements.add("ALTER VIEW " + view + " RENAME COLUMN " + from + " TO " + to));
    }

    private void addAndWiden() {
        List<String> unknowns = new ArrayList<>();
        for (Column column : after.columns()) {
            Column old = in(before, column).orElse(null);
            if (old == null && column.required()) {
                alter("ADD COLUMN %s %s NOT NULL DEFAULT %s".formatted(column.name(), column.type(), column.unknown()));
                alter("ALTER COLUMN " + column.name() + " DROP DEFAULT");
                continue;
            }
            if (old == null) {
                alter("ADD COLUMN " + column.name() + " " + column.type());
            } else if (!old.type().equals(column.type())) {
                alter("ALTER COLUMN %1$s TYPE %2$s USING %1$s::%2$s".formatted(column.name(), column.type()));
            }
            if (!column.unknown().equals(old == null ? "NULL" : old.unknown())) {
                unknowns.add(column.name() + " = " + column.unknown());
            }
        }
        if (!unknowns.isEmpty()) {
            statements.add("UPDATE %s SET %s WHERE %s = -1"
                    .formatted(after.name(), String.join(", ", unknowns), after.surrogateKey()));
        }
    }

    private void alter(String action) {
        statements.add("ALTER TABLE " + after.name() + " " + action);
    }

    private String newName(Column column) {
        return in(after, column).orElseThrow().name();
    }

    private static Optional<Column> in(EntityTable table, Column column) {
        return table.columns().stream()
                .filter(other -> other.id().equals(column.id()))
                .findFirst();
    }

    private static boolean lacks(EntityTable table, EntityTable.Index index) {
        return table.indexes().stream()
                .noneMatch(other ->
                        other.name().equals(index.name()) && other.covers().equals(index.covers()));
    }
}
