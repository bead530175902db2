package dev.varve.platform.table;

import static dev.varve.platform.table.EntityTable.quote;
import static java.util.stream.Collectors.joining;

import dev.varve.fold.schema.Migration;
import dev.varve.fold.schema.SchemaChange;
import dev.varve.model.DatabaseNames;
import dev.varve.model.Model;
import dev.varve.model.Relationship;
import java.util.ArrayList;
import java.util.List;

/** Turns typed {@link SchemaChange}s into PostgreSQL's statements. */
public final class MigrationSql {
    private MigrationSql() {}

    /** All of a migration's statements, for a database in which users have built nothing. */
    public static List<String> of(Model from, Model to) {
        return of(new Migration(from, to).changes(), UserViews.NONE);
    }

    public static List<String> of(List<SchemaChange> changes, UserViews views) {
        return changes.stream()
                .flatMap(change -> views.around(change, of(change)).stream())
                .toList();
    }

    private static List<String> of(SchemaChange change) {
        EntityTable table = new EntityTable(change.table());
        if (change instanceof SchemaChange.CreateTable) {
            return create(table);
        }
        if (change instanceof SchemaChange.DropTable) {
            return drop(table);
        }
        if (change instanceof SchemaChange.AlterTable alter) {
            return new AlterTableSql(alter).statements();
        }
        if (change instanceof SchemaChange.AddForeignKey key) {
            return List.of("ALTER TABLE %s ADD CONSTRAINT %s FOREIGN KEY (%s) REFERENCES %s %s"
                    .formatted(
                            table.name(),
                            constraint(key.relationship()),
                            EntityTable.column(key.relationship()),
                            new EntityTable(key.parent()).name(),
                            key.enforced() ? "DEFERRABLE INITIALLY DEFERRED" : "NOT ENFORCED"));
        }
        return List.of("ALTER TABLE %s DROP CONSTRAINT IF EXISTS %s"
                .formatted(table.name(), constraint(((SchemaChange.DropForeignKey) change).relationship())));
    }

    /** The table gets only its primary key. Its first load builds the {@linkplain EntityTable#indexes other indexes}. */
    private static List<String> create(EntityTable table) {
        List<String> statements = new ArrayList<>();
        String columns = table.schema().columns().stream()
                .map(column -> "    " + EntityTable.column(column) + " " + EntityTable.type(column.type())
                        + (column.required() ? " NOT NULL" : ""))
                .collect(joining(",\n"));
        // With free space in each page, ending a version writes to no index.
        statements.add(
                "CREATE TABLE %s (\n%s,\n    CONSTRAINT entity_%d_pkey PRIMARY KEY (%s)\n) WITH (fillfactor = 90)"
                        .formatted(table.name(), columns, table.entity().id(), table.surrogateKey()));
        statements.add("INSERT INTO %s VALUES (%s)".formatted(table.name(), table.unknownMember()));
        Views.of(table).forEach((view, query) -> statements.add("CREATE VIEW " + view + " AS " + query));
        statements.addAll(Views.createAtFunction(table));
        return statements;
    }

    private static List<String> drop(EntityTable table) {
        return List.of(
                Views.dropAtFunction(table),
                "DROP VIEW IF EXISTS " + String.join(", ", Views.of(table).keySet()),
                "DROP TABLE IF EXISTS " + table.name());
    }

    private static String constraint(Relationship relationship) {
        return quote(DatabaseNames.fit(relationship.column(), "_fkey"));
    }
}
