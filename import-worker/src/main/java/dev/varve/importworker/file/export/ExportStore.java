package dev.varve.importworker.file.export;

import static java.util.stream.Collectors.joining;

import dev.varve.fold.observation.FileJob;
import dev.varve.fold.observation.Observation.Kind;
import dev.varve.fold.timeline.ExportChain;
import dev.varve.importworker.staging.StagedObservationStore;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Queries for what one import's file jobs said, whether they stored every row or only their differences. */
public final class ExportStore {
    /** Holds for the observations that stand for a file's rows, rejected ones included. */
    static final String IN_FILE = "kind <> " + Kind.ABSENT.code();

    private final Handle transaction;
    private final int entity;
    private final String observations;
    private final List<FileJob> jobs;
    private final ExportChain exports;
    private final List<FileJob> chain;

    /** The jobs are in the order of their batches. */
    ExportStore(Handle transaction, int entity, int importId, List<FileJob> jobs) {
        this.transaction = transaction;
        this.entity = entity;
        this.observations = StagedObservationStore.observations(entity);
        this.jobs = jobs.stream().filter(job -> job.importId() == importId).toList();
        this.exports = new ExportChain(importId, jobs, ExportChain.DEFAULT_LEAST_ROWS);
        this.chain = exports.exports();
    }

    /** Call it before any of these queries. */
    static void planForScans(Handle transaction) {
        // Staging may have no statistics yet, and a guess that it is small would probe an index for each row.
        transaction.execute("SET LOCAL enable_nestloop = off");
        // Passing every row on from a worker costs more than finding it.
        transaction.execute("SET LOCAL max_parallel_workers_per_gather = 0");
    }

    @Nullable
    FileJob head() {
        return exports.head();
    }

    /** Whether a file of that many rows becomes the chain's head: one that is neither late nor a mere delta. */
    boolean takes(FileBatchWriter.Spec spec, long rows) {
        return !spec.dated() && exports.takes(spec.micros(), spec.clear(), rows, this::rowCount);
    }

    /** The import's jobs that are not undone, in the order in which they take effect. */
    List<FileJob> liveJobs() {
        return jobs.stream()
                .filter(job -> !job.undone())
                .sorted(Comparator.comparingLong(FileJob::time).thenComparingLong(FileJob::job))
                .toList();
    }

    /** The key and digest of each row of a chained job's file. */
    String rowsAt(FileJob job) {
        return rowsAt(job, IN_FILE);
    }

    /** The keys of those jobs' files whose rows meet the condition, which no mark of absence may. Keys can repeat. */
    String keysOf(List<FileJob> some, String condition) {
        // Whatever a chained job has beyond the one before it, it stored itself.
        Stream<String> inherited = some.stream()
                .filter(job -> chain.indexOf(job) > 0 && !some.contains(chain.get(chain.indexOf(job) - 1)))
                .map(job -> "SELECT key FROM (" + rowsAt(job, condition) + ") inherited");
        String stored = "SELECT key FROM %s WHERE batch = ANY(%s) AND %s"
                .formatted(observations, batches(some.stream()), condition);
        return Stream.concat(Stream.of(stored), inherited).collect(joining(" UNION ALL "));
    }

    private String rowsAt(FileJob job, String condition) {
        List<FileJob> upTo = chain.subList(0, chain.indexOf(job) + 1);
        String held = "batch = ANY(%s) AND %s".formatted(batches(upTo.stream()), condition);
        if (upTo.size() == 1) {
            return "SELECT key, digest FROM %s WHERE %s".formatted(observations, held);
        }
        return """
                SELECT key, digest FROM %1$s o LEFT JOIN (
                    SELECT key, max(batch) AS last FROM %1$s WHERE batch = ANY(%2$s) GROUP BY key) later USING (key)
                WHERE %3$s AND batch = coalesce(last, batch)""".formatted(observations, batches(upTo.stream().skip(1)), held);
    }

    private long rowCount(FileJob job) {
        return transaction
                .select("SELECT row_count FROM stg.file_job WHERE entity = ? AND batch = ?", entity, job.batch())
                .mapTo(long.class)
                .one();
    }

    public static String batches(Stream<FileJob> jobs) {
        return jobs.map(job -> Long.toString(job.batch())).collect(joining(",", "'{", "}'::bigint[]"));
    }
}
