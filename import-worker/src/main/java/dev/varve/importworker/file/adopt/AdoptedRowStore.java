package dev.varve.importworker.file.adopt;

import dev.varve.fold.observation.Observation.Kind;
import dev.varve.importworker.file.mapped.FileRowStore;
import dev.varve.importworker.spool.Spool;
import dev.varve.importworker.staging.BatchWriter;
import dev.varve.model.value.Times;
import java.util.Arrays;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Checks the rows of another tool's history table against each other, and makes observations of them. */
final class AdoptedRowStore {
    /** How many extras a row has: see {@link #extras}. */
    static final int EXTRAS = 3;

    private final FileRowStore rows;

    /**
     * Counts for the job's warnings.
     *
     * @param empty rows that end when they start
     * @param briefGaps rows whose key's next row starts up to a day after their end
     */
    record Oddities(long empty, long briefGaps) {}

    AdoptedRowStore(FileRowStore rows) {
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

    /** A row's extras. {@code until} is {@link Times#END} for a row without an end. */
    static List<@Nullable String> extras(long until, @Nullable String surrogateKey, boolean deleted) {
        return Arrays.asList(Long.toString(until), surrogateKey, Boolean.toString(deleted));
    }

    /** Makes bad rows of those that overlap their key's next row, or that repeat a surrogate key. */
    void markContradictions() {
        mark("""
                SELECT line, format('the row of the key ''%s'' overlaps the one in line %s', left(key, 80), next_line)
                FROM adopted_version WHERE next_from < until""");
        mark("""
                SELECT line, format('the surrogate key %s is also in line %s', sk, first_line)
                FROM (SELECT line, sk, min(line) OVER (PARTITION BY sk) AS first_line
                      FROM adopted_row WHERE sk IS NOT NULL) numbered
                WHERE line > first_line""");
    }

    /**
     * Makes bad rows of a key's later rows with surrogate keys. Call it for an entity without SCD2, which has one
     * row for each key.
     */
    void markSecondSurrogateKeys() {
        mark("""
                SELECT next_line, format('the key ''%s'' is also in line %s, and an entity without an SCD2 property has'
                                         || ' one row and one surrogate key for it', left(key, 80), line)
                FROM adopted_version WHERE next_line IS NOT NULL AND sk IS NOT NULL""");
    }

    Oddities oddities() {
        return handle().createQuery("""
                        SELECT (SELECT count(*) FROM adopted_row WHERE until = micros) AS empty,
                               (SELECT count(*) FROM adopted_version WHERE next_from - until BETWEEN 1 AND 86400000000)
                                   AS brief_gaps""")
                .map((row, context) -> new Oddities(row.getLong("empty"), row.getLong("brief_gaps")))
                .one();
    }

    /**
     * Whether the entity has any observation that is neither undone nor from a dry run. It looks at the
     * observations, since the batch rows of loaded events are deleted.
     */
    static boolean anythingStaged(BatchWriter batch) {
        return batch.transaction()
                .createQuery("""
                        SELECT EXISTS (SELECT FROM %s WHERE kind <> :undone AND batch NOT IN (
                            SELECT number FROM stg.batch WHERE entity = :entity AND dry_run
                            UNION SELECT target FROM stg.undo u
                            JOIN stg.batch b ON b.entity = u.entity AND b.number = u.batch
                            WHERE u.entity = :entity AND NOT b.dry_run))""".formatted(batch.observations()))
                .bind("entity", batch.entity().id())
                .bind("undone", Kind.CORRECTION_UNDONE.code())
                .mapTo(boolean.class)
                .one();
    }

    /**
     * One observation for each version, and a delete for each end that no next row meets. A row that is flagged as
     * deleted is stated and then deleted at its very start, so that it keeps its surrogate key.
     */
    Spool observations() {
        return rows.mergedWith("""
                SELECT "offset", key, kind, micros, digest, "values" FROM (
                    SELECT line, coalesce(sk, 0) AS "offset", key, %d::smallint AS kind, micros, digest, "values"
                    FROM adopted_version
                    UNION ALL
                    SELECT line, coalesce(sk, 0) + 1, key, %d::smallint, CASE WHEN deleted THEN micros ELSE until END, NULL, NULL
                    FROM adopted_version WHERE deleted OR until < coalesce(next_from, %d)) observed
                ORDER BY line""".formatted(Kind.ADOPTED.code(), Kind.DELETED.code(), Times.END));
    }

    private void mark(String faults) {
        handle().execute("""
                UPDATE file_row r SET problem = f.problem FROM (%s) f (line, problem)
                WHERE r.line = f.line AND r.problem IS NULL""".formatted(faults));
    }

    private Handle handle() {
        return rows.scratch().handle();
    }
}
