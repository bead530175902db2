package dev.varve.importworker.reading;

import dev.varve.mapping.reading.InputKey;
import dev.varve.mapping.reading.KeySpan;
import dev.varve.mapping.reading.KeySpans;
import dev.varve.mapping.reading.ReadingImport;
import dev.varve.platform.database.CopyWriter;
import dev.varve.platform.database.Databases;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.result.ResultIterator;
import org.jspecify.annotations.Nullable;

/**
 * Collects the {@link KeySpan}s of a catch-up in the temporary table {@code span}, and the keys that it must stage anew in {@code
 * affected}.
 *
 * <p>A root has usually given the key that is spelled like its own. Every other key that it has ever given is in {@code
 * stg.derived_key}. So a root that changes finds the keys that it leaves, and a key finds all its roots.
 */
final class KeySpanStore {
    private final Handle handle;
    private final ReadingImport reading;

    /** A span of a key; none if no row gives that key. */
    record Row(String key, @Nullable KeySpan span) {}

    KeySpanStore(Handle handle, ReadingImport reading) {
        this.handle = handle;
        this.reading = reading;
        handle.execute("""
                CREATE TEMP TABLE span (
                    key text COLLATE "C", side int, root text COLLATE "C",
                    "from" bigint, "to" bigint, observed bigint, "values" bytea)""");
    }

    void add(List<Row> rows) {
        CopyWriter.copy(handle, "span", copy -> {
            for (Row row : rows) {
                KeySpan span = Objects.requireNonNull(row.span());
                copy.row()
                        .text(row.key())
                        .integer(span.root().side())
                        .text(span.root().key())
                        .bigint(span.from())
                        .bigint(span.to())
                        .bigint(span.firstObserved())
                        .bytea(span.values());
            }
        });
    }

    /** The keys of a query that gives {@code side} and {@code key}. Equal keys come together, since they are often partners. */
    ResultIterator<InputKey> roots(String query) {
        return handle.createQuery("SELECT side, key FROM (%s) roots ORDER BY key".formatted(query))
                .setFetchSize(Databases.FETCH_ROWS)
                .map((row, context) -> new InputKey(row.getInt(1), row.getString(2)))
                .iterator();
    }

    /**
     * Notes the keys that the spans give, and those that the roots may have given before.
     *
     * @param roots see {@link DueRootStore#roots}
     * @param stagedKeys a query of further keys
     */
    void noteAffected(String roots, Optional<String> stagedKeys) {
        handle.execute("""
                CREATE TEMP TABLE affected AS
                WITH root AS (%1$s)
                SELECT key, bool_or(erased) AS erased
                FROM (SELECT key, false AS erased FROM span
                      UNION ALL SELECT key, erased FROM root
                      UNION ALL SELECT derived.key, erased FROM root, LATERAL (
                          SELECT key FROM stg.derived_key
                          WHERE root = root.key AND import_id = %2$d AND side = root.side OFFSET 0) derived
                      UNION ALL SELECT key, false FROM (%3$s) staged) keys
                GROUP BY key""".formatted(roots, reading.id(), stagedKeys.orElse("SELECT key FROM span LIMIT 0")));
    }

    /**
     * Leaves only those keys marked as erased that are in that table of observations. The key that is spelled like a root
     * is a guess, which may have the wrong type or too few parts, so that no load could look it up.
     */
    void unmarkKeysNeverStaged(String observations) {
        handle.execute("""
                UPDATE affected SET erased = false
                WHERE erased AND NOT EXISTS (SELECT FROM %s WHERE key = affected.key)""".formatted(observations));
    }

    /** A query of the other roots that may give an affected key. */
    String rootsBesides(String roots) {
        return """
                SELECT side, key FROM affected, unnest(ARRAY%s) side
                UNION SELECT side, root FROM affected, LATERAL (
                    SELECT side, root FROM stg.derived_key WHERE key = affected.key AND import_id = %d OFFSET 0) derived
                EXCEPT SELECT side, key FROM (%s) due""".formatted(reading.rootSides(), reading.id(), roots);
    }

    /** The {@code || ''} leaves the planner only the index on the root, since one key may have very many roots. */
    void rememberDerivedKeys() {
        handle.execute("""
                INSERT INTO stg.derived_key SELECT %1$d, side, root, key
                FROM (SELECT DISTINCT root, side, key FROM span WHERE key <> root ORDER BY root) given
                WHERE NOT EXISTS (
                    SELECT FROM stg.derived_key
                    WHERE root = given.root AND import_id = %1$d AND side = given.side AND key || '' = given.key OFFSET 0)""".formatted(reading.id()));
    }

    /** Forgets which keys the erased roots gave before. {@code roots} is {@link DueRootStore#roots}. */
    void dropErasedDerivedKeys(String roots) {
        handle.execute("""
                DELETE FROM stg.derived_key derived
                WHERE import_id = %d AND (side, root) IN (SELECT side, key FROM (%s) due WHERE erased)
                  AND NOT EXISTS (SELECT FROM span s WHERE (s.side, s.root, s.key) = (derived.side, derived.root, derived.key))""".formatted(reading.id(), roots));
    }

    /** The spans of the affected keys, key by key, in the order that {@link KeySpans#add} asks for. */
    ResultIterator<Row> ofAffectedKeys() {
        return Databases.binary(handle.createQuery("""
                        SELECT key, side, root, "from", "to", observed, "values" FROM affected LEFT JOIN span USING (key)
                        ORDER BY key, "from", observed, side, root"""))
                .setFetchSize(InputTableStore.ROWS_A_FETCH)
                .map((row, context) -> {
                    String root = row.getString(3);
                    return new Row(
                            row.getString(1),
                            root == null
                                    ? null
                                    : new KeySpan(
                                            new InputKey(row.getInt(2), root),
                                            row.getLong(4),
                                            row.getLong(5),
                                            row.getLong(6),
                                            row.getBytes(7)));
                })
                .iterator();
    }
}
