package dev.varve.importworker.capture.postgres;

import dev.varve.importworker.capture.source.SourceColumn;
import dev.varve.importworker.capture.source.SourceConnection;
import dev.varve.importworker.capture.source.SourceValues;
import dev.varve.mapping.join.JoinEquality;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Asks PostgreSQL how it spells and compares the values of a column. */
record PostgresValues(SourceConnection server) implements SourceValues {

    private static final String CITEXT = "citext";

    /** In rising precedence: char(n) against varchar compares as char(n), and either against text as text. */
    private static final List<String> TEXT_TYPES = List.of(CITEXT, "varchar", "bpchar", "text");

    @Override
    public List<SourceColumn> columns(String table) throws SQLException {
        return server.list("""
                WITH RECURSIVE resolved AS (
                    SELECT attname, attcollation, atttypid AS type
                    FROM pg_attribute JOIN pg_class c ON c.oid = attrelid JOIN pg_namespace n ON n.oid = relnamespace
                    WHERE nspname || '.' || relname = ? AND attnum > 0 AND NOT attisdropped
                    UNION ALL
                    SELECT attname, attcollation, typbasetype FROM resolved JOIN pg_type t ON t.oid = type
                    WHERE typtype = 'd'
                )
                SELECT attname, typname,
                       (SELECT oid::regcollation FROM pg_collation WHERE oid = attcollation AND NOT collisdeterministic)
                FROM resolved JOIN pg_type t ON t.oid = type AND typtype <> 'd'
                """, row -> column(row.getString(1), row.getString(2), row.getString(3)), table);
    }

    private static SourceColumn column(String name, String type, @Nullable String nondeterministicCollation) {
        boolean padded = type.equals("bpchar");
        SourceColumn.Kind kind = switch (type) {
            case "bpchar" -> SourceColumn.Kind.PADDED;
            case "timestamp", "timestamptz" -> SourceColumn.Kind.TIMESTAMP;
            default -> SourceColumn.Kind.OTHER;
        };
        if (nondeterministicCollation != null) {
            return new SourceColumn(name, kind, TEXT_TYPES.size() + 1, padded, nondeterministicCollation);
        }
        return new SourceColumn(name, kind, TEXT_TYPES.indexOf(type) + 1, padded, type.equals(CITEXT) ? CITEXT : null);
    }

    /** A character's weight is its lower case for citext, and otherwise its rank among all characters. */
    @Override
    public @Nullable String[] weights(String collation) throws SQLException {
        String weight =
                collation.equals(CITEXT) ? "lpad(to_hex(ascii(lower(chr(code)))), 4, '0')" : """
                  CASE WHEN chr(code) = '' COLLATE %1$s THEN ''
                       ELSE lpad(to_hex(dense_rank() OVER (ORDER BY chr(code) COLLATE %1$s)), 4, '0') END""".formatted(collation);
        @Nullable String[] weights = new String[JoinEquality.CHARACTERS];
        server.pairs("""
                SELECT code, %s
                FROM generate_series(1, CASE getdatabaseencoding() WHEN 'UTF8' THEN 65535 ELSE 127 END) AS code
                WHERE code NOT BETWEEN 55296 AND 57343""".formatted(weight)).forEach((code, value) -> weights[Integer.parseInt(code)] = value);
        return weights;
    }
}
