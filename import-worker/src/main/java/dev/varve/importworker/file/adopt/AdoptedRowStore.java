package dev.varve.importworker.file.adopt;

import dev.varve.fold.observation.Observation.Kind;
import dev.varve.importworker.file.mapped.FileRowStore;
import dev.varve.importworker.spool.Spool;
import dev.varve.importworker.staging.BatchWriter;
import dev.varve.model.value.Times;
import java.util.ArrayList;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Checks the rows of another tool's history table against each other, and makes observations of them. */
public final class AdoptedRowStore {
    /** How many extras a row has: see {@link #extras}. */
    public static final int EXTRAS = 3;

    private final FileRowStore rows;

    /**
     * What the user should know.
     *
     * @param empty rows that end when they start
     * @param briefGaps ends that the key's next row misses by a day or less
     */
    public record Oddities(long empty, long briefGaps) {}

    public AdoptedRowStore(FileRowStore rows) {
        this.rows = rows;
        handle().execute("""
                CREATE TEMP VIEW adopted_row AS
                SELECT line, key, micros, digest, "values", problem,
                       %s::bigint AS until, %s::bigint AS sk, %s::boolean AS deleted
                FROM file_row""".formatted(FileRowStore.extra(0), FileRowStore.extra(1), FileRowStore.extra(2)));
        handle().execute("""
                CREATE TEMP VIEW adopted_version AS
                SELECT *, lead(micros) OVER later AS next_from, lead(line) OVER later AS next_line
                FROM adopted_row WHERE problem IS NULL AND until > micros
                WINDOW later AS (PARTITION BY key ORDER BY micros, line)""");
    }

    /** {@code until} is {@link Times#END} for a row without an end. */
    public static List<@Nullable String> extras(long until, @Nullable String surrogateKey, boolean deleted) {
        List<@Nullable String> extras = new ArrayList<>();
        extras.add(Long.toString(until));
        extras.add(surrogateKey);
        extras.add(Boolean.toString(deleted));
        return extras;
    }

    /** Makes bad rows of those that overlap their key's next row, or that repeat a surrogate key. */
    public void check() {
        mark("""
                SELECT line, format('the row of the key ''%s'' overlaps the one in line %s', left(key, 80), next_line)
                FROM adopted_version WHERE next_from < until""");
        mark("""
                SELECT line, format('the surrogate key %s is also in line %s', sk, first_line)
                FROM (SELECT line, sk, min(line) OVER (PARTITION BY sk) AS first_line
                      FROM adopted_row WHERE sk IS NOT NULL) numbered
                WHERE line > first_line""");
    }

    /** For an entity without SCD2, which could keep only one of a key's surrogate keys. */
    public void allowOneSurrogateKey() {
        mark("""
                SELECT next_line, format('the key ''%s'' is also in line %s, and an entity without an SCD2 property has'
                                         || ' one row and one surrogate key for it', left(key, 80), line)
                FROM adopted_version WHERE next_line IS NOT NULL AND sk IS NOT NULL""");
    }

    public Oddities oddities() {
        return handle().createQuery("""
                        SELECT (SELECT count(*) FROM adopted_row WHERE until = micros),
                               (SELECT count(*) FROM adopted_version WHERE next_from - until BETWEEN 1 AND 86400000000)""")
                .map((row, context) -> new Oddities(row.getLong(1), row.getLong(2)))
                .one();
    }

    /** Whether anything that counts was staged for the batch's entity. Loaded events have no batch row any more. */
    public static boolean anythingStaged(BatchWriter batch) {
        return batch.transaction()
                .createQuery("""
                        SELECT EXISTS (SELECT FROM %s WHERE batch NOT IN (
                            SELECT number FROM stg.batch WHERE entity = :entity AND dry_run
                            UNION SELECT target FROM stg.undo u
                            JOIN stg.batch b ON b.entity = u.entity AND b.number = u.batch
                            WHERE u.entity = :entity AND NOT b.dry_run))""".formatted(batch.observations()))
                .bind("entity", batch.entity().id())
                .mapTo(boolean.class)
                .one();
    }

    /** A row that is flagged as deleted is followed by a delete at its very start, so it keeps its surrogate key. */
    public Spool observations() {
        return rows.with("""
                SELECT "offset", key, kind, micros, digest, "values" FROM (
                    SELECT line, coalesce(sk, 0) AS "offset", key, %d::smallint AS kind, micros, digest, "values"
                    FROM adopted_version
                    UNION ALL
                    SELECT line, coalesce(sk, 0) + 1, key, %d::smallint, CASE WHEN deleted THEN micros ELSE until END, NULL, NULL
                    FROM adopted_version WHERE deleted OR until < coalesce(next_from, %d)) observed
                ORDER BY line""".formatted(Kind.ADOPTED.code(), Kind.DELETED.code(), Times.END));
    }

    private void mark(String faults) {
        rows.marked(handle().execute("""
                UPDATE file_row r SET problem = f.problem FROM (%s) f (line, problem)
                WHERE r.line = f.line AND r.problem IS NULL""".formatted(faults)));
    }

    private Handle handle() {
        return rows.scratch().handle();
    }
}
