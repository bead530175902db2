package dev.varve.importworker.file.mapped;

import dev.varve.importworker.file.export.FileBatchWriter;
import dev.varve.importworker.staging.BatchWriter;
import dev.varve.importworker.staging.Rejects;
import dev.varve.model.Rule;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;

/** A file's bad rows, and those that broke a rule. A bad row's rules don't count. */
public final class FaultyRowStore {
    private static final String REASON = "coalesce(problem, 'the row breaks the rule ' || rule_names)";

    /** What an erased key said before its erasure must not come back as a reject. */
    private static final String NOT_FORGOTTEN = """
            NOT EXISTS (SELECT FROM stg.forgotten f
                        WHERE f.entity = :entity AND f.digest = sha256(convert_to(r.key, 'UTF8'))
                          AND f.micros >= coalesce(r.micros, :micros))""";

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

    /** Adds them to the rejects and the rule errors. */
    public void log(BatchWriter batch, FileBatchWriter.Spec spec, String file) {
        if (!rows.faulty()) {
            return;
        }
        Map<String, Object> common = Map.of(
                "entity", batch.entity().id(), "job", spec.job(), "micros", spec.micros(), "file", file + ", line ");
        batch.transaction()
                .createUpdate("""
                        INSERT INTO stg.reject (entity, job, import_id, key, position, reason, data)
                        SELECT :entity, :job, :import, key, :file || line, %s, data FROM file_row r
                        WHERE NOT (%s) AND %s ORDER BY line""".formatted(REASON, FileRowStore.GOOD, NOT_FORGOTTEN))
                .bindMap(common)
                .bind("import", spec.importId())
                .execute();
        batch.transaction()
                .createUpdate("""
                        INSERT INTO cls.rule_error (%s)
                        SELECT :entity, :job, key, :file || line, rule_count, rule_names, rule_values::json
                        FROM file_row r WHERE problem IS NULL AND rule_action IS NOT NULL AND %s
                        ORDER BY line""".formatted(Rejects.RULE_COLUMNS, NOT_FORGOTTEN))
                .bindMap(common)
                .execute();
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
