package dev.varve.importworker.capture.postgres;

import dev.varve.importworker.capture.source.SourceConnection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The publication that lists a PostgreSQL source's captured tables. Its methods take table names that are quoted for
 * SQL.
 *
 * @param name one that needs no quotes
 */
record Publication(SourceConnection server, String name) {
    /** The first version that can publish generated columns. */
    private static final int GENERATED_COLUMNS = 18;

    boolean canHaveGeneratedColumns() throws SQLException {
        return server.majorVersion() >= GENERATED_COLUMNS;
    }

    /** Whether the user owns it, or may create it. */
    boolean mayAlter() throws SQLException {
        return server.test("""
                SELECT coalesce((SELECT pg_has_role(pubowner, 'USAGE') FROM pg_publication WHERE pubname = ?),
                                has_database_privilege(current_database(), 'CREATE'))""", name);
    }

    /** Creates it if need be, and makes it list just those tables. */
    void setTables(List<String> wanted) throws SQLException {
        if (!exists()) {
            server.execute("CREATE PUBLICATION " + name + options());
        }
        Set<String> published = Set.copyOf(server.texts("""
                SELECT prrelid::regclass FROM pg_publication_rel JOIN pg_publication p ON p.oid = prpubid
                WHERE pubname = ?""", name));
        for (String table : published) {
            if (!wanted.contains(table)) {
                server.execute("ALTER PUBLICATION " + name + " DROP TABLE ONLY " + table);
            }
        }
        for (String table : wanted) {
            if (!published.contains(table)) {
                server.execute("ALTER PUBLICATION " + name + " ADD TABLE ONLY " + table);
            }
        }
    }

    /** The one statement with which the tables' owner publishes them all. */
    String statementToAdd(List<String> tables) throws SQLException {
        String list = String.join(", ", tables);
        return exists()
                ? "ALTER PUBLICATION %s ADD TABLE %s;".formatted(name, list)
                : "CREATE PUBLICATION %s FOR TABLE %s%s;".formatted(name, list, options());
    }

    /**
     * A text that changes whenever its options are set, even back to what they were, and when it comes to need a
     * repair. It is stored, so another form would make every table stale.
     */
    String version() throws SQLException {
        List<String> xmin = server.texts("SELECT xmin::text FROM pg_publication WHERE pubname = ?", name);
        return "[" + String.join("", xmin) + "] " + repairs();
    }

    /** By table, as imports name it, the oid of its entry. A table that is taken out and added again gets another. */
    Map<String, String> listings() throws SQLException {
        return server.pairs("""
                        SELECT nspname || '.' || relname, listed.oid
                        FROM pg_publication_rel listed
                        JOIN pg_publication p ON p.oid = prpubid
                        JOIN pg_class c ON c.oid = prrelid
                        JOIN pg_namespace n ON n.oid = relnamespace
                        WHERE pubname = ? ORDER BY listed.oid""", name);
    }

    /** Why it leaves changes out, if the user can't repair that. */
    Optional<String> problem() throws SQLException {
        String repairs = repairs();
        return repairs.isEmpty() || mayAlter()
                ? Optional.empty()
                : Optional.of("The publication %s leaves out changes that Varve needs. Let its owner run %s"
                        .formatted(name, repairs));
    }

    void repair() throws SQLException {
        String repairs = repairs();
        if (!repairs.isEmpty()) {
            server.execute(repairs);
        }
    }

    /** The statements that would make it carry every change of every row and column of its tables. Empty if it does. */
    private String repairs() throws SQLException {
        // Through JSON, because older servers lack some of these catalog columns.
        List<String> restricted = server.texts("""
                SELECT prrelid::regclass FROM pg_publication_rel listed JOIN pg_publication p ON p.oid = prpubid
                WHERE pubname = ? AND coalesce(to_jsonb(listed) ->> 'prqual', to_jsonb(listed) ->> 'prattrs') IS NOT NULL
                ORDER BY 1""", name);
        List<String> options = server.texts("""
                SELECT needed FROM pg_publication p, LATERAL (VALUES
                    ('publish = ''insert, update, delete, truncate''',
                     NOT (pubinsert AND pubupdate AND pubdelete AND pubtruncate)),
                    ('publish_via_partition_root = true',
                     NOT pubviaroot AND EXISTS (
                         SELECT FROM pg_publication_rel JOIN pg_class c ON c.oid = prrelid
                         WHERE prpubid = p.oid AND relkind = 'p')),
                    ('publish_generated_columns = stored',
                     to_jsonb(p) ->> 'pubgencols' <> 's' AND EXISTS (
                         SELECT FROM pg_publication_rel JOIN pg_attribute ON attrelid = prrelid
                         WHERE prpubid = p.oid AND attgenerated = 's' AND NOT attisdropped))) AS option (needed, lacking)
                WHERE pubname = ? AND lacking""", name);
        List<String> statements = new ArrayList<>();
        if (!options.isEmpty()) {
            statements.add("ALTER PUBLICATION %s SET (%s);".formatted(name, String.join(", ", options)));
        }
        if (!restricted.isEmpty()) {
            statements.add("ALTER PUBLICATION %s DROP TABLE %s;".formatted(name, String.join(", ", restricted)));
            statements.add(statementToAdd(restricted));
        }
        return String.join(" ", statements);
    }

    boolean exists() throws SQLException {
        return server.test("SELECT true FROM pg_publication WHERE pubname = ?", name);
    }

    private String options() throws SQLException {
        return " WITH (publish_via_partition_root = true"
                + (canHaveGeneratedColumns() ? ", publish_generated_columns = stored)" : ")");
    }
}
