package dev.varve.importworker.capture.postgres;

import static dev.varve.platform.table.EntityTable.quote;

import dev.varve.importworker.capture.source.SourceTable;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A table, view or foreign table as PostgreSQL's catalog describes it, with the reasons why it can't be captured.
 *
 * @param sqlName quoted and with its schema
 * @param publishable whether it could be published as it is, even if the user may not read it yet
 * @param harm why publishing it would make its users' statements fail, and the remedy
 * @param inspected has the problems of the table itself; {@link PostgresSetup} finds the missing privileges
 */
record PostgresRelation(
        String sqlName,
        String sqlSchema,
        boolean owned,
        boolean readable,
        boolean published,
        boolean publishable,
        @Nullable String harm,
        SourceTable inspected) {
    /**
     * The parameters are the tables' names, the publication, and whether the server can publish stored generated
     * columns. The fingerprint covers the partitions' files, since the log says nothing when one is attached, detached
     * or truncated.
     */
    static final String QUERY = """
            WITH asked AS (SELECT ?::text[] AS names, ?::name AS publication, ?::boolean AS logs_generated)
            SELECT nspname || '.' || relname AS name, c.oid::regclass AS sql_name, quote_ident(nspname) AS sql_schema,
                   relkind IN ('r', 'p') AND relpersistence = 'p' AS logged, relkind = 'p' AS partitioned,
                   relreplident = 'f' AS full_identity,
                   nspname ~ '^"|"$' OR relname ~ '^"|"$' AS in_quotes,
                   pg_has_role(relowner, 'USAGE') AS owned,
                   has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT') AS readable,
                   row_security_active(c.oid) AS row_security,
                   relkind = 'r' AND EXISTS (SELECT FROM pg_inherits WHERE inhparent = c.oid) AS inherited,
                   EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND indisprimary) AS keyed,
                   EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND indisprimary AND NOT indimmediate) AS deferred,
                   listed.oid IS NOT NULL AS published,
                   (SELECT min(relid::text) FROM pg_partition_ancestors(c.oid), pg_class a, pg_namespace an
                    WHERE relid <> c.oid AND a.oid = relid AND an.oid = a.relnamespace
                      AND an.nspname || '.' || a.relname = ANY (names)) AS captured_parent,
                   (SELECT min(part.oid::regclass::text) FROM pg_class part
                    WHERE part.oid = ANY (c.oid || ARRAY(SELECT relid::oid FROM pg_partition_tree(c.oid)))
                      AND part.relreplident <> 'f'
                      AND NOT EXISTS (
                          SELECT FROM pg_index WHERE indrelid = part.oid AND indisprimary AND indimmediate
                          AND (part.relreplident = 'd' OR indisreplident))) AS without_identity,
                   (SELECT min(relid::text) FROM pg_partition_tree(c.oid) JOIN pg_class part ON part.oid = relid
                    WHERE isleaf AND (part.relkind <> 'r' OR part.relpersistence <> 'p')) AS unlogged_partition,
                   ARRAY(SELECT attname::text FROM pg_attribute
                         WHERE attrelid = c.oid AND NOT attisdropped
                           AND (attgenerated = 'v' OR attgenerated = 's' AND NOT logs_generated)) AS unlogged_columns,
                   ARRAY(SELECT attname::text FROM pg_attribute
                         WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped ORDER BY attnum) AS column_names,
                   EXISTS (SELECT FROM pg_attribute, pg_constraint
                           WHERE attrelid = c.oid AND conrelid = c.oid AND contype = 'p' AND attnum = ANY (conkey)
                             AND attgenerated <> '' AND NOT logs_generated) AS unlogged_key,
                   logs_generated,
                   md5(concat_ws(' ', c.oid, listed.oid,
                       (SELECT string_agg(concat_ws(' ', attnum, attname, atttypid, atttypmod), ' ' ORDER BY attnum)
                        FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped),
                       (SELECT conkey FROM pg_constraint WHERE conrelid = c.oid AND contype = 'p'),
                       (SELECT string_agg(pg_relation_filenode(relid)::text, ' ' ORDER BY relid::oid)
                        FROM pg_partition_tree(c.oid) WHERE isleaf AND level > 0))) AS fingerprint
            FROM asked
            JOIN (pg_class c JOIN pg_namespace n ON n.oid = relnamespace) ON nspname || '.' || relname = ANY (names)
            LEFT JOIN pg_publication_rel listed
                ON prrelid = c.oid AND prpubid = (SELECT oid FROM pg_publication WHERE pubname = publication)
            WHERE relkind IN ('r', 'p', 'v', 'm', 'f')""";

    static PostgresRelation read(ResultSet row, String user) throws SQLException {
        String name = row.getString("name");
        List<String> unlogged =
                List.of((String[]) row.getArray("unlogged_columns").getArray());
        String harm = harm(row, unlogged);
        String problem = problem(row, user, harm);
        List<String> warnings = new ArrayList<>();
        if (!row.getBoolean("keyed")) {
            warnings.add("The table '%s' has no primary key, so its rows are told apart by the entity's key alone."
                    .formatted(name));
        }
        for (String column : unlogged) {
            warnings.add(("The generated column '%s' of '%s' is not captured, as PostgreSQL doesn't log it. Derive it"
                            + " with an expression.")
                    .formatted(column, name));
        }
        return new PostgresRelation(
                row.getString("sql_name"),
                row.getString("sql_schema"),
                row.getBoolean("owned"),
                row.getBoolean("readable"),
                row.getBoolean("published"),
                row.getBoolean("logged") && harm == null && !row.getBoolean("inherited"),
                harm,
                problem == null
                        ? new SourceTable(
                                name, null, warnings, row.getString("fingerprint"), unlogged, List.of((String[])
                                        row.getArray("column_names").getArray()))
                        : SourceTable.refused(name, "The table '" + name + "' " + problem));
    }

    String name() {
        return inspected.name();
    }

    @Nullable
    String problem() {
        return inspected.problem();
    }

    private static @Nullable String harm(ResultSet row, List<String> unlogged) throws SQLException {
        String table = row.getString("sql_name");
        String part = row.getString("without_identity");
        // A new partition inherits a primary key, but not a replica identity.
        if (!row.getBoolean("keyed") && row.getBoolean("partitioned")) {
            return "is partitioned and has no primary key. Run ALTER TABLE %s ADD PRIMARY KEY (...);".formatted(table);
        }
        if (part != null) {
            return row.getBoolean("keyed")
                    ? ("doesn't have its primary key as its replica identity, so its deletes can't be captured. Run"
                                    + " ALTER TABLE %s REPLICA IDENTITY FULL;")
                            .formatted(part)
                    : ("has no primary key, and PostgreSQL refuses UPDATE and DELETE on a published table without a"
                                    + " replica identity. Run ALTER TABLE %s ADD PRIMARY KEY (...); or ALTER TABLE %s"
                                    + " REPLICA IDENTITY FULL;")
                            .formatted(table, table);
        }
        if (row.getBoolean("full_identity") && row.getBoolean("logs_generated") && !unlogged.isEmpty()) {
            return ("has a virtual column and REPLICA IDENTITY FULL, so PostgreSQL would refuse UPDATE and DELETE once"
                            + " it is published. Give it a primary key and run ALTER TABLE %s REPLICA IDENTITY DEFAULT;")
                    .formatted(table);
        }
        return null;
    }

    private static @Nullable String problem(ResultSet row, String user, @Nullable String harm) throws SQLException {
        String table = row.getString("sql_name");
        if (!row.getBoolean("logged")) {
            return "is a view, or a foreign or unlogged table, whose changes are not in the WAL. Capture ordinary"
                    + " tables, and join them in the import.";
        }
        if (row.getString("unlogged_partition") != null) {
            return "has the foreign or unlogged partition %1$s, whose changes are not in the WAL. Detach it, or run ALTER TABLE %1$s SET LOGGED;"
                    .formatted(row.getString("unlogged_partition"));
        }
        if (row.getBoolean("in_quotes")) {
            return "has a name that starts or ends with a double quote, which Debezium can't read. Rename it.";
        }
        Map<String, String> byLowerCase = new HashMap<>();
        for (String column : (String[]) row.getArray("column_names").getArray()) {
            String twin = byLowerCase.put(column.toLowerCase(Locale.ROOT), column);
            if (twin != null) {
                return ("has the columns '%s' and '%s', which differ only by case, so Debezium can't tell them apart."
                                + " Run ALTER TABLE %s RENAME COLUMN %s TO ...;")
                        .formatted(twin, column, table, quote(column));
            }
        }
        if (row.getBoolean("deferred")) {
            return "has a deferrable primary key, so two rows can share a key for a moment and their events can't be"
                    + " told apart. Make the key NOT DEFERRABLE.";
        }
        if (harm != null) {
            return harm;
        }
        if (row.getBoolean("unlogged_key")) {
            return "has a generated column in its primary key, which PostgreSQL logs only from version 18 on.";
        }
        if (row.getBoolean("inherited")) {
            return "has tables that inherit from it, whose changes would be missed. Capture those instead.";
        }
        if (row.getString("captured_parent") != null) {
            return "is a partition of %s, which is captured with all its partitions. Import from that."
                    .formatted(row.getString("captured_parent"));
        }
        if (row.getBoolean("row_security")) {
            return "has row security, which would hide rows from a snapshot. Run ALTER ROLE %s BYPASSRLS;"
                    .formatted(quote(user));
        }
        return null;
    }
}
