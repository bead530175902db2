package dev.varve.importworker.file.mapped;

import dev.varve.importworker.staging.BatchWriter;
import dev.varve.importworker.staging.FaultyFileRows;
import dev.varve.model.Rule;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** Queries a file's bad rows and those that broke a rule. The rules that a bad row breaks don't count. */
public final class FaultyRowStore {
    private static final String REASON = "coalesce(problem, 'the row breaks the rule ' || rule_names)";

    private final FileRowStore rows;

    /** A row that fails the job. {@code total} is the number of all such rows. */
    record Fault(long line, String reason, boolean byRule, long total) {}

    /** How many rows broke exactly that set of rules. */
    record Breach(String rules, Rule.Action action, long rows) {}

    public FaultyRowStore(FileRowStore rows) {
        this.rows = rows;
    }

    /**
     * The first rows that fail the job: those that broke a {@code fail} rule and, if {@code badRowsFail}, the bad
     * ones.
     */
    List<Fault> failing(boolean badRowsFail, int most) {
        if (!rows.mayHaveFaults()) {
            return List.of();
        }
        return handle().createQuery("""
                        SELECT line, %s AS reason, problem IS NULL AS by_rule, count(*) OVER () AS total FROM file_row
                        WHERE CASE WHEN problem IS NULL THEN rule_action = :fail ELSE :badRowsFail END
                        ORDER BY line LIMIT :most""".formatted(REASON))
                .bind("fail", Rule.Action.FAIL.name())
                .bind("badRowsFail", badRowsFail)
                .bind("most", most)
                .map((row, context) -> new Fault(
                        row.getLong("line"), row.getString("reason"), row.getBoolean("by_rule"), row.getLong("total")))
                .list();
    }

    public long rejected() {
        return count("NOT (" + FileRowStore.GOOD + ")");
    }

    /** How many of the rejected rows have no readable key. */
    public long keyless() {
        return count("key IS NULL");
    }

    /** The commonest first. */
    List<Breach> breaches(int most) {
        if (!rows.mayHaveFaults()) {
            return List.of();
        }
        return handle().select("""
                        SELECT rule_names, rule_action, count(*) AS row_count FROM file_row
                        WHERE problem IS NULL AND rule_action IS NOT NULL
                        GROUP BY 1, 2 ORDER BY 3 DESC, 1 LIMIT ?""", most)
                .map((row, context) -> new Breach(
                        row.getString("rule_names"),
                        Rule.Action.valueOf(row.getString("rule_action")),
                        row.getLong("row_count")))
                .list();
    }

    /** Adds the rows to the batch's rejects and rule errors. {@code micros} is the time of those that have none. */
    public void log(BatchWriter batch, long job, int importId, long micros, String file) {
        if (rows.mayHaveFaults()) {
            batch.write(job, new FaultyFileRows(importId, file, """
                    SELECT ctid::text AS id, line, key, coalesce(micros, %d) AS micros,
                           CASE WHEN NOT (%s) THEN %s END AS reason, data,
                           CASE WHEN problem IS NULL THEN rule_count END AS error_count,
                           rule_names AS description, rule_values AS "values"
                    FROM file_row WHERE problem IS NOT NULL OR rule_action IS NOT NULL""".formatted(micros, FileRowStore.GOOD, REASON)));
        }
    }

    private long count(String condition) {
        return rows.mayHaveFaults()
                ? handle().createQuery("SELECT count(*) FROM file_row WHERE " + condition)
                        .mapTo(long.class)
                        .one()
                : 0;
    }

    private Handle handle() {
        return rows.scratch().handle();
    }
}
