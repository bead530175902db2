package dev.varve.platform.table;

import static dev.varve.fold.schema.Column.DELETED;
import static dev.varve.fold.schema.Column.EFFECTIVE;
import static dev.varve.fold.schema.Column.VALID_FROM;
import static dev.varve.fold.schema.Column.VALID_TO;
import static dev.varve.platform.table.EntityTable.BEGIN;
import static dev.varve.platform.table.EntityTable.END;
import static java.util.stream.Collectors.joining;

import dev.varve.model.DatabaseNames;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Builds the SQL of an entity's views and of its function {@code _at}. They list the columns in the table's own order,
 * so an added column comes last, and PostgreSQL can replace the views under users' views that build on them.
 *
 * <p>A key's first version is valid from 1900, so the time at which the key was first seen comes from that version's
 * effective time. In a fact, that column holds the value of the {@code effective} property instead.
 */
public final class Views {
    /**
     * The time in UTC. With {@code now()}, a session that keeps a transaction open would never see later loads. An
     * offset in place of the zone's name spares PostgreSQL a look-up for each row.
     */
    public static final String NOW = "(statement_timestamp() AT TIME ZONE INTERVAL '0')";

    private Views() {}

    /** The table or view that has every version with its end. */
    public static String allVersions(EntityTable table) {
        return table.schema().settings().resultViews()
                ? "cor."
                        + EntityTable.quote(
                                DatabaseNames.resultView(table.entity().slug()))
                : table.name();
    }

    public static String current(EntityTable table) {
        return "cor."
                + EntityTable.quote(DatabaseNames.currentView(table.entity().slug()));
    }

    /** The name of the function that gives the entity's rows at a time. */
    public static String atFunction(EntityTable table) {
        return "cor."
                + EntityTable.quote(DatabaseNames.atFunction(table.entity().slug()));
    }

    /** Keeps the view's grants and the views that build on it. */
    public static String replaceCurrent(EntityTable table) {
        return "CREATE OR REPLACE VIEW " + current(table) + " AS " + currentQuery(table);
    }

    /**
     * PostgreSQL inlines an SQL function that is stable, not strict and runs with its caller's rights. Those rights
     * also decide who can read through it, so everyone may call it. Its body names no property, and outlasts renames.
     */
    public static List<String> createAtFunction(EntityTable table) {
        String condition = exists(table) + " AND " + EFFECTIVE + " <= $1";
        if (table.entity().historized()) {
            // A first version also covers a fact from before 1900, and a last one the end of time itself.
            condition += " AND %s <= greatest($1, %s) AND ($1 < %3$s OR %3$s = %4$s)"
                    .formatted(VALID_FROM, BEGIN, VALID_TO, END);
        }
        return List.of(
                """
                CREATE OR REPLACE FUNCTION %s(timestamp) RETURNS SETOF %s LANGUAGE sql STABLE PARALLEL SAFE
                AS $$ SELECT * FROM %2$s WHERE %s $$""".formatted(atFunction(table), allVersions(table), condition),
                "GRANT EXECUTE ON FUNCTION " + atFunction(table) + "(timestamp) TO PUBLIC");
    }

    /** For a table that doesn't store ends: SQL that looks up the end of the version with that alias. */
    public static String endOfVersion(EntityTable table, String alias) {
        String sameKey = table.entity().keys().stream()
                .map(key -> "later.%s = %s.%1$s".formatted(EntityTable.column(key), alias))
                .collect(joining(" AND "));
        return """
                coalesce((SELECT min(later.%1$s) FROM %2$s later
                          WHERE %3$s AND later.%1$s > %4$s.%1$s AND %4$s.%5$s <> -1), %6$s)""".formatted(VALID_FROM, table.name(), sameKey, alias, table.surrogateKey(), END);
    }

    static String dropAtFunction(EntityTable table) {
        return "DROP FUNCTION IF EXISTS " + atFunction(table) + "(timestamp)";
    }

    /** The query of each view, by its qualified name. */
    static Map<String, String> of(EntityTable table) {
        Map<String, String> views = new LinkedHashMap<>();
        if (table.schema().settings().resultViews()) {
            views.put(allVersions(table), versionsQuery(table));
        }
        views.put(current(table), currentQuery(table));
        return views;
    }

    private static String versionsQuery(EntityTable table) {
        return table.entity().historized() && !table.schema().storesEnd()
                ? "SELECT coalesce(lead(%1$s) OVER (PARTITION BY %2$s, %3$s = -1 ORDER BY %1$s), %4$s) AS %5$s, * FROM %6$s"
                        .formatted(
                                VALID_FROM,
                                EntityTable.columns(table.entity().keys()),
                                table.surrogateKey(),
                                END,
                                VALID_TO,
                                table.name())
                : "SELECT * FROM " + table.name();
    }

    /** The query of the view {@link #current}. */
    public static String currentQuery(EntityTable table) {
        String condition = exists(table);
        if (table.entity().historized()) {
            condition += " AND %s < %s AND %s <= %1$s".formatted(NOW, VALID_TO, VALID_FROM);
        }
        if (table.entity().effective() == null) {
            condition += " AND " + EFFECTIVE + " <= " + NOW;
        }
        return "SELECT * FROM (%s) versions WHERE %s".formatted(versionsQuery(table), condition);
    }

    private static String exists(EntityTable table) {
        return table.surrogateKey() + " <> -1 AND NOT " + DELETED;
    }
}
