package dev.varve.importworker.file.mapped;

import dev.varve.importworker.staging.BatchWriter;
import dev.varve.importworker.staging.FaultyFileRows;
import dev.varve.model.Rule;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** A file's bad rows, and those that broke a rule. A bad row's rules don't count. */
public final class FaultyRowStore {
    private static final String REASON = "coalesce(problem, 'the row breaks the rule ' || rule_names)";

    private final FileRowStore rows;

    /** A row that fails its job, and how many do. */
    public record Fault(long line, String reason, boolean byRule, long total) {}

    /** How many rows broke just those rules. */
    public record Breach(String rules, Rule.Action action, long rows) {}

    public FaultyRowStore(FileRowStore rows) {
        this.rows = rows;
    }

    /** The first rows that broke a rule that says {@code fail} or, unless those are left out, that are bad. */
    public List<Fault> failing(boolean badRowsFail, int most) {
        if (!rows.faulty()) {
            return List.of();
        }
        return handle().createQuery("""
                        SELECT line, %s, problem IS NULL, count(*) OVER () FROM file_row
                        WHERE CASE WHEN problem IS NULL THEN rule_action = :fail ELSE :badRowsFail END
                        ORDER BY line LIMIT :most""".formatted(REASON))
                .bind("fail", Rule.Action.FAIL.name())
                .bind("badRowsFail", badRowsFail)
                .bind("most", most)
                .map((row, context) -> new Fault(row.getLong(1), row.getString(2), row.getBoolean(3), row.getLong(4)))
                .list();
    }

    public long leftOut() {
        return count("NOT (" + FileRowStore.GOOD + ")");
    }

    /** How many of the rows that are left out have no readable key. */
    public long keyless() {
        return count("key IS NULL");
    }

    /** The commonest first. */
    public List<Breach> breaches(int most) {
        if (!rows.faulty()) {
            return List.of();
        }
        return handle().select("""
                        SELECT rule_names, rule_action, count(*) FROM file_row
                        WHERE problem IS NULL AND rule_action IS NOT NULL
                        GROUP BY 1, 2 ORDER BY 3 DESC, 1 LIMIT ?""", most)
                .map((row, context) ->
                        new Breach(row.getString(1), Rule.Action.valueOf(row.getString(2)), row.getLong(3)))
                .list();
    }

    /** Adds the rows to the batch's rejects and rule errors. {@code micros} is the time of those that have none. */
    public void log(BatchWriter batch, long job, int importId, long micros, String file) {
        if (rows.faulty()) {
            batch.write(job, new FaultyFileRows(importId, file, """
                    SELECT ctid::text AS id, line, key, coalesce(micros, %d) AS micros,
                           CASE WHEN NOT (%s) THEN %s END AS reason, data,
                           CASE WHEN problem IS NULL THEN rule_count END AS error_count,
                           rule_names AS description, rule_values AS "values"
                    FROM file_row WHERE problem IS NOT NULL OR rule_action IS NOT NULL""".formatted(micros, FileRowStore.GOOD, REASON)));
        }
    }

    private long count(String condition) {
        return rows.faulty()
                ? handle().createQuery("SELECT count(*) FROM file_row WHERE " + condition)
                        .mapTo(long.class)
                        .one()
                : 0;
    }

    private Handle handle() {
        return rows.scratch().handle();
    }
}
