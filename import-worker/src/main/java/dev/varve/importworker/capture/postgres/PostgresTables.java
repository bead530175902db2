package dev.varve.importworker.capture.postgres;

import dev.varve.expression.text.Suggestions;
import dev.varve.importworker.capture.source.SourceConnection;
import dev.varve.importworker.capture.source.SourceDatabase;
import dev.varve.importworker.capture.source.SourceTable;
import dev.varve.model.Source;
import dev.varve.model.error.Refusal;
import dev.varve.model.value.ValueType;
import dev.varve.protocol.message.Query;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The tables of a PostgreSQL source, and the publication that lists the captured ones. */
final class PostgresTables {
    private final SourceConnection link;
    private final Source.Database source;
    private final Publication publication;

    PostgresTables(SourceConnection link, Source.Database source, Publication publication) {
        this.link = link;
        this.source = source;
        this.publication = publication;
    }

    List<SourceTable> inspect(Collection<String> names) throws SQLException {
        List<PostgresRelation> found = find(names);
        PostgresSetup setup = PostgresSetup.of(found, source.user(), publication);
        // The setup is the problem of each table that has no other. If all have another, the first names it too.
        boolean setupNamed = setup.tables().stream().anyMatch(table -> table.problem() == null);
        List<SourceTable> tables = new ArrayList<>();
        for (String name : names) {
            List<PostgresRelation> named = named(found, name);
            if (named.size() != 1) {
                tables.add(SourceTable.refused(name, notFound(name, named)));
                continue;
            }
            PostgresRelation table = named.get(0);
            if (setup.tables().contains(table) && table.problem() == null) {
                tables.add(SourceTable.refused(name, setup.message()));
            } else if (setup.tables().contains(table) && !setupNamed) {
                tables.add(SourceTable.refused(name, table.problem() + " " + setup.message()));
                setupNamed = true;
            } else {
                tables.add(table.inspected());
            }
        }
        return tables;
    }

    /** A table that has lost its replica identity leaves at once, as it would take no UPDATE or DELETE. */
    void publish(Collection<String> names) throws SQLException {
        if (!publication.mayAlter()) {
            return;
        }
        List<PostgresRelation> found = find(names);
        List<String> wanted = new ArrayList<>();
        for (PostgresRelation table : found) {
            if (named(found, table.name()).size() == 1
                    && (table.published()
                            ? table.harm() == null
                            : table.problem() == null && table.readable() && table.owned())) {
                wanted.add(table.sqlName());
            }
        }
        publication.list(wanted);
    }

    /**
     * A catalog row's xmin tells that it was written again: by ALTER COLUMN ... TYPE ... USING to the same type, by a
     * partition that was detached and attached again, or by an enum's label that was renamed.
     */
    Map<String, String> revisions(Collection<String> names) throws SQLException {
        Map<String, String> revisions = new HashMap<>();
        link.list("""
                        SELECT nspname || '.' || relname, md5(concat_ws(' ',
                            (SELECT string_agg(a.xmin::text, ' ' ORDER BY attnum) FROM pg_attribute a
                             WHERE attrelid = c.oid AND attnum > 0),
                            (SELECT string_agg(i.xmin::text, ' ' ORDER BY inhrelid)
                             FROM pg_partition_tree(c.oid) JOIN pg_inherits i ON inhrelid = relid),
                            (SELECT string_agg(e.xmin::text, ' ' ORDER BY e.oid)
                             FROM pg_attribute JOIN pg_type t ON t.oid = atttypid
                             JOIN pg_enum e ON enumtypid IN (t.oid, typelem, typbasetype)
                             WHERE attrelid = c.oid)))
                        FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
                        WHERE nspname || '.' || relname = ANY (?) AND relkind IN ('r', 'p')
                        ORDER BY c.oid""", row -> Map.entry(row.getString(1), row.getString(2)), (Object) names.toArray(String[]::new))
                .forEach(table -> revisions.put(table.getKey(), table.getValue()));
        return revisions;
    }

    /** Each is known by its transaction id, which stays when it is prepared. */
    List<SourceDatabase.Writer> writers(Collection<String> names) throws SQLException {
        return link.list(
                """
                WITH locks AS MATERIALIZED (TABLE pg_locks)
                SELECT DISTINCT own.transactionid::text
                FROM pg_class c
                JOIN pg_namespace n ON n.oid = relnamespace
                JOIN locks held ON held.relation = ANY (c.oid || ARRAY(SELECT relid::oid FROM pg_partition_tree(c.oid)))
                JOIN locks own USING (virtualtransaction)
                WHERE nspname || '.' || relname = ANY (?)
                  AND held.database = (SELECT oid FROM pg_database WHERE datname = current_database())
                  AND held.granted AND held.mode IN ('RowExclusiveLock', 'AccessExclusiveLock')
                  AND own.locktype = 'transactionid' AND own.mode = 'ExclusiveLock'""",
                row -> new SourceDatabase.Writer(
                        "the open transaction %s (see backend_xid in pg_stat_activity, or pg_prepared_xacts)"
                                .formatted(row.getString(1))),
                (Object) names.toArray(String[]::new));
    }

    Query.Shape describe(String name) throws SQLException {
        List<PostgresRelation> named = named(find(List.of(name)), name);
        if (named.size() != 1) {
            throw new Refusal(notFound(name, named));
        }
        List<Query.Shape.Column> columns = link.list(
                """
                WITH RECURSIVE resolved AS (
                    SELECT attrelid, attnum, attname, atttypid AS type FROM pg_attribute
                    WHERE attrelid = ?::regclass AND attnum > 0 AND NOT attisdropped
                    UNION ALL
                    SELECT attrelid, attnum, attname, typbasetype FROM resolved JOIN pg_type t ON t.oid = type
                    WHERE typtype = 'd'
                )
                SELECT attname, typname, EXISTS (
                    SELECT FROM pg_constraint WHERE conrelid = attrelid AND contype = 'p' AND attnum = ANY (conkey))
                FROM resolved JOIN pg_type t ON t.oid = type AND typtype <> 'd'
                ORDER BY attnum""",
                row -> new Query.Shape.Column(row.getString(1), type(row.getString(2)), row.getBoolean(3)),
                named.get(0).sqlName());
        return inspect(List.of(name)).get(0).shape(columns);
    }

    Query.Sample sample(String name, int rows) throws SQLException {
        List<PostgresRelation> named = named(find(List.of(name)), name);
        if (named.size() != 1) {
            throw new Refusal(notFound(name, named));
        }
        return link.sample(named.get(0).sqlName(), rows);
    }

    private static ValueType type(String name) {
        return switch (name) {
            case "int2", "int4", "int8", "oid" -> ValueType.INTEGER;
            case "numeric", "float4", "float8", "money" -> ValueType.DECIMAL;
            case "bool" -> ValueType.BOOLEAN;
            case "date" -> ValueType.DATE;
            case "timestamp", "timestamptz" -> ValueType.TIMESTAMP;
            default -> ValueType.TEXT;
        };
    }

    private List<PostgresRelation> find(Collection<String> names) throws SQLException {
        return link.list(
                PostgresRelation.QUERY,
                row -> PostgresRelation.read(row, source.user()),
                names.toArray(String[]::new),
                publication.name(),
                publication.canHaveGeneratedColumns());
    }

    private static List<PostgresRelation> named(List<PostgresRelation> tables, String name) {
        return tables.stream().filter(table -> table.name().equals(name)).toList();
    }

    private String notFound(String name, List<PostgresRelation> named) throws SQLException {
        if (!named.isEmpty()) {
            return "'%s' could mean %s. Rename one of them."
                    .formatted(
                            name, named.stream().map(PostgresRelation::sqlName).collect(Collectors.joining(" or ")));
        }
        List<String> known = link.texts("""
                SELECT nspname || '.' || relname FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace
                WHERE relkind IN ('r', 'p') AND nspname <> 'information_schema' AND NOT starts_with(nspname, 'pg_')
                ORDER BY nspname <> 'public', 1""");
        String meant = known.stream()
                .filter(table -> table.endsWith("." + name))
                .findFirst()
                .orElse(name.contains(".") ? name : "public." + name);
        return "The database '%s' has no table '%s'. A table is named as schema.table, without quotes.%s"
                .formatted(source.database(), name, Suggestions.didYouMean(meant, known));
    }
}
