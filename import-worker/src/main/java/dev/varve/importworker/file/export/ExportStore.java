package dev.varve.importworker.file.export;

import static java.util.stream.Collectors.joining;

import dev.varve.fold.observation.FileJob;
import dev.varve.fold.observation.Observation.Kind;
import dev.varve.fold.observation.Truncation;
import dev.varve.fold.timeline.ExportChain;
import dev.varve.fold.timeline.ExportReach;
import dev.varve.importworker.spool.DigestList;
import dev.varve.importworker.staging.BatchWriter;
import dev.varve.importworker.staging.StagedObservationStore;
import dev.varve.platform.database.CopyReader;
import dev.varve.platform.staging.StagingViewStore;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Reads what one import's files have staged, whether they stored every row or only a difference, and adds the next job. */
final class ExportStore {
    /** The SQL condition for the observations that stand for a file's rows, rejected and filtered ones included. */
    static final String IN_FILE = "kind <> " + Kind.ABSENT.code();

    private final Handle transaction;
    private final int entity;
    private final FileJobSpec next;
    private final StagingViewStore staged;
    private final List<FileJob> allJobs;
    private final ExportChain chain;

    private ExportStore(Handle transaction, int entity, FileJobSpec next, StagingViewStore staged) {
        this.transaction = transaction;
        this.entity = entity;
        this.next = next;
        this.staged = staged;
        this.allJobs = staged.fileJobs();
        this.chain = new ExportChain(next.importId(), allJobs, ExportChain.DEFAULT_LEAST_ROWS);
        // Staging may have no statistics yet. A planner that takes it for small would probe an index for each row.
        transaction.execute("SET LOCAL enable_nestloop = off");
        // Passing each row on from a parallel worker costs more than finding it.
        transaction.execute("SET LOCAL max_parallel_workers_per_gather = 0");
    }

    /** Staging as it was before that batch, which stages {@code next}. */
    static ExportStore before(BatchWriter batch, FileJobSpec next) {
        int entity = batch.entity().id();
        return new ExportStore(
                batch.transaction(),
                entity,
                next,
                StagingViewStore.after(batch.transaction(), entity, batch.number() - 1));
    }

    /** Staging as it is now. Without the entity's lock, other batches may come before {@code next}. */
    static ExportStore latest(Handle transaction, int entity, FileJobSpec next) {
        return new ExportStore(transaction, entity, next, StagingViewStore.latest(transaction, entity));
    }

    Handle transaction() {
        return transaction;
    }

    /** The name of the entity's table of observations. */
    String observations() {
        return StagedObservationStore.observations(entity);
    }

    long lastBatch() {
        return staged.lastBatch();
    }

    /** The file jobs of all the entity's imports, in the order of their batches. */
    List<FileJob> allJobs() {
        return allJobs;
    }

    List<Truncation> truncations() {
        return staged.truncations();
    }

    @Nullable
    FileJob head() {
        return chain.head();
    }

    /** Whether the next file joins the chain, if it has that many rows. */
    boolean chains(long rows) {
        return !next.dated() && chain.takes(next.micros(), next.clear(), rows, this::rowCount);
    }

    void add(FileJob job, long rows) {
        transaction
                .createUpdate("""
                        INSERT INTO stg.file_job (entity, batch, job, import_id, micros, mode, clear, chained, row_count)
                        VALUES (:entity, :batch, :job, :importId, :time, :mode, :clear, :chained, :rows)""")
                .bind("entity", entity)
                .bind("rows", rows)
                .bindMethods(job)
                .execute();
    }

    /** Adds the key and digest of each row of a chained job's file to the list, and returns it. */
    DigestList readDigests(FileJob export, DigestList list) {
        try (CopyReader rows = new CopyReader(transaction, rowsQuery(export, IN_FILE))) {
            while (rows.next()) {
                list.add(Objects.requireNonNull(rows.bytea()), rows.uuid());
            }
        }
        return list;
    }

    boolean onlyEventsAfter(long batch) {
        return transaction
                .select(
                        "SELECT NOT EXISTS (SELECT FROM stg.batch WHERE entity = ? AND number > ? AND kind <> 'EVENTS')",
                        entity,
                        batch)
                .mapTo(boolean.class)
                .one();
    }

    /** The keys with an observation that {@link ExportReach#isRecent}, for {@link BatchWriter#list(String)}. */
    String recentKeysQuery(ExportReach reach) {
        return "SELECT DISTINCT key, 0 AS line FROM %s WHERE batch <= %d AND (micros >= %d OR batch = ANY(%s))"
                .formatted(observations(), lastBatch(), reach.headTime(), batches(reach.jobsSinceHead()));
    }

    /**
     * The keys of those jobs' files whose rows meet the condition. A key may come more than once.
     *
     * @param condition on an observation; it must exclude marks of absence
     */
    String keysQuery(List<FileJob> jobs, String condition) {
        // A chained job inherits rows from the one before it. If that is among the jobs too, they are counted there.
        List<FileJob> exports = chain.exports();
        Stream<String> inherited = jobs.stream()
                .filter(job -> exports.indexOf(job) > 0 && !jobs.contains(exports.get(exports.indexOf(job) - 1)))
                .map(job -> "SELECT key FROM (" + rowsQuery(job, condition) + ") inherited");
        String stored =
                "SELECT key FROM %s WHERE batch = ANY(%s) AND %s".formatted(observations(), batches(jobs), condition);
        return Stream.concat(Stream.of(stored), inherited).collect(joining(" UNION ALL "));
    }

    /** The jobs' batch numbers as an SQL array. */
    static String batches(List<FileJob> jobs) {
        return jobs.stream().map(job -> Long.toString(job.batch())).collect(joining(",", "'{", "}'::bigint[]"));
    }

    /** The rows of a chained job's file: for each key, its last observation in the chain up to that job. */
    private String rowsQuery(FileJob export, String condition) {
        List<FileJob> upTo = chain.exports().subList(0, chain.exports().indexOf(export) + 1);
        String wanted = "batch = ANY(%s) AND %s".formatted(batches(upTo), condition);
        if (upTo.size() == 1) {
            return "SELECT key, digest FROM %s WHERE %s".formatted(observations(), wanted);
        }
        return """
                SELECT key, digest FROM %1$s o LEFT JOIN (
                    SELECT key, max(batch) AS last FROM %1$s WHERE batch = ANY(%2$s) GROUP BY key) later USING (key)
                WHERE %3$s AND batch = coalesce(last, batch)""".formatted(observations(), batches(upTo.subList(1, upTo.size())), wanted);
    }

    private long rowCount(FileJob job) {
        return transaction
                .select("SELECT row_count FROM stg.file_job WHERE entity = ? AND batch = ?", entity, job.batch())
                .mapTo(long.class)
                .one();
    }
}
