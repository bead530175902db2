package dev.varve.importworker.sql;

import dev.varve.core.Refusal;
import dev.varve.core.fold.Batch;
import dev.varve.core.fold.FileJob;
import dev.varve.core.fold.Observation.Kind;
import dev.varve.core.model.Import;
import dev.varve.platform.sql.StagingReader;
import java.util.List;
import org.jdbi.v3.core.Handle;

/**
 * Stages a file's rows. An import's full exports form a chain, in which each stores only how it differs from the one
 * before it. That is mere compression: what a job said stays the same whatever is later undone or loaded late.
 */
public final class FileBatch {
    /** Smaller files store every row, and a {@code clear} of fewer keys is never held. */
    private static final int MANY_ROWS = 100;

    private final BatchWriter batch;
    private final Handle transaction;
    private final String rows;
    private final Spec spec;
    private final StagingReader staged;
    private final List<FileJob> jobs;
    private final ExportChain chain;

    /**
     * A file job's settings.
     *
     * @param dated whether the rows have times of their own
     */
    public record Spec(
            long job, int importId, long micros, Import.Mode mode, boolean clear, boolean force, boolean dated) {}

    private FileBatch(BatchWriter batch, String rows, Spec spec) {
        this.batch = batch;
        this.transaction = batch.transaction();
        this.spec = spec;
        this.rows = withoutForgotten(rows);
        this.staged = StagingReader.after(transaction, batch.entity().id(), batch.number() - 1);
        this.jobs = staged.fileJobs();
        this.chain = new ExportChain(batch.observations(), spec.importId(), jobs);
    }

    /**
     * Stages the rows of a temporary table or view with the columns {@code line bigint, "offset" bigint, key text
     * COLLATE "C", kind smallint, micros bigint, digest uuid, "values" bytea}. Its keys are unique unless it is dated.
     */
    public static void stage(BatchWriter batch, String rows, Spec spec) {
        new FileBatch(batch, rows, spec).stage();
    }

    private void stage() {
        // Neither side of these joins has statistics, and a guess that one is small would probe an index for each row.
        transaction.execute("SET LOCAL enable_nestloop = off");
        long count = count(rows);
        if (spec.clear() && !spec.force()) {
            refuseCutOff(count);
        }
        FileJob head = chain.head();
        boolean chained = !spec.dated()
                && count >= MANY_ROWS
                && (head == null || (head.time() <= spec.micros() && (spec.clear() || 2 * count >= rowsOf(head))));
        if (chained && head != null) {
            storeDifference(head);
        } else {
            storeAll();
        }
        transaction
                .createUpdate("""
                        INSERT INTO stg.file_job (entity, batch, job, import_id, micros, mode, clear, chained, row_count)
                        VALUES (:entity, :batch, :job, :importId, :micros, :mode, :clear, :chained, :count)""")
                .bind("entity", batch.entity().id())
                .bind("batch", batch.number())
                .bind("chained", chained)
                .bind("count", count)
                .bindMethods(spec)
                .execute();
    }

    private void storeAll() {
        store(rows);
        if (batch.number() == 1 && !spec.dated()) {
            batch.scope(Batch.Scope.SOLE);
            return;
        }
        batch.list(
                spec.dated()
                        ? "SELECT key, min(line) AS line FROM " + rows + " r GROUP BY key"
                        : "SELECT key, line FROM " + rows + " r");
        if (spec.clear()) {
            batch.scope(Batch.Scope.ALL);
        }
    }

    private void storeDifference(FileJob head) {
        transaction.execute("""
                CREATE TEMP TABLE difference ON COMMIT DROP AS
                SELECT r.line, coalesce(r."offset", 0) AS "offset", coalesce(r.key, h.key) AS key,
                       coalesce(r.kind, %d)::smallint AS kind, r.micros, r.digest, r."values"
                FROM %s r FULL JOIN (%s) h ON h.key = r.key
                WHERE r.key IS NULL OR h.key IS NULL OR r.digest IS DISTINCT FROM h.digest""".formatted(Kind.ABSENT.code(), rows, chain.rowsAt(head)));
        store("difference");
        // New keys are numbered as they are listed, and a row that the head has too is new if it didn't count there.
        boolean headBroughtAll = !head.undone() && (head.mode() != Import.Mode.UPDATE || spec.mode() == head.mode());
        batch.list("SELECT key, line FROM " + (headBroughtAll ? "difference" : rows) + " r");
        if (repeatsChangeNothing(head)) {
            // An unchanged row still changes its key where something else was said since the export before.
            batch.list("SELECT DISTINCT key, 0 AS line FROM %s WHERE batch < %d AND (micros >= %d OR batch = ANY(%s))"
                    .formatted(
                            batch.observations(),
                            batch.number(),
                            head.time(),
                            ExportChain.batches(since(head).stream())));
        } else {
            batch.scope(Batch.Scope.ALL);
        }
    }

    /** Whether this job, where it says what the head said, can only matter for keys with rows since the head. */
    private boolean repeatsChangeNothing(FileJob head) {
        return !head.undone()
                && head.mode() == spec.mode()
                && head.clear() == spec.clear()
                && (head.time() < spec.micros() || head.job() < spec.job())
                && since(head).stream().noneMatch(job -> job.chained() || job.clear())
                && staged.truncations().stream().allMatch(truncation -> truncation.time() < head.time());
    }

    /** The other jobs that come after the head in time. */
    private List<FileJob> since(FileJob head) {
        return jobs.stream()
                .filter(job -> !job.undone()
                        && (job.time() > head.time() || (job.time() == head.time() && job.job() > head.job())))
                .toList();
    }

    private void store(String source) {
        transaction.execute("""
                INSERT INTO %s (batch, micros, "offset", import_id, lane, kind, lifts, digest, key, "values")
                SELECT ?, micros, "offset", ?, 0, kind, false, digest, key, "values" FROM %s r""".formatted(batch.observations(), source), batch.number(), spec.importId());
    }

    private void refuseCutOff(long count) {
        if (count == 0) {
            throw new Refusal("The file has no rows, so loading it with clear would delete every key of its import."
                    + " If that is meant, add --force.");
        }
        String held = chain.keysHeldAt(spec.micros());
        if (held == null) {
            return;
        }
        long[] keys = transaction
                .createQuery("""
                        SELECT count(*), count(*) FILTER (WHERE r.key IS NULL)
                        FROM (%s) h LEFT JOIN (SELECT %s key FROM %s r) r ON r.key = h.key""".formatted(held, spec.dated() ? "DISTINCT" : "", rows))
                .map((row, context) -> new long[] {row.getLong(1), row.getLong(2)})
                .one();
        if (keys[0] >= MANY_ROWS && 2 * keys[1] > keys[0]) {
            throw new Refusal(("Loading this file with clear would delete %d of the %d keys of its import, which is"
                            + " what a cut-off export looks like. If the file is whole, add --force.")
                    .formatted(keys[1], keys[0]));
        }
    }

    private String withoutForgotten(String all) {
        int entity = batch.entity().id();
        return count("(SELECT FROM stg.forgotten WHERE entity = " + entity + " LIMIT 1)") == 0
                ? all
                : """
                (SELECT * FROM %s a WHERE NOT EXISTS (
                    SELECT FROM stg.forgotten f
                    WHERE f.entity = %d AND f.digest = sha256(convert_to(a.key, 'UTF8'))
                      AND f.micros >= coalesce(a.micros, %d)))""".formatted(all, entity, spec.micros());
    }

    private long rowsOf(FileJob job) {
        return transaction
                .select(
                        "SELECT row_count FROM stg.file_job WHERE entity = ? AND batch = ?",
                        batch.entity().id(),
                        job.batch())
                .mapTo(long.class)
                .one();
    }

    private long count(String relation) {
        return transaction
                .createQuery("SELECT count(*) FROM " + relation + " r")
                .mapTo(long.class)
                .one();
    }
}
