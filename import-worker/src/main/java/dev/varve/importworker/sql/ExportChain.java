package dev.varve.importworker.sql;

import static java.util.stream.Collectors.joining;

import dev.varve.core.fold.FileJob;
import dev.varve.core.fold.Observation.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Queries for what one import's file jobs said, whether they stored every row or only their differences. */
final class ExportChain {
    private final String observations;
    private final List<FileJob> jobs;
    private final List<FileJob> chain;

    /** The jobs are in the order of their batches. */
    ExportChain(String observations, int importId, List<FileJob> jobs) {
        this.observations = observations;
        this.jobs = jobs.stream().filter(job -> job.importId() == importId).toList();
        this.chain = this.jobs.stream().filter(FileJob::chained).toList();
    }

    @Nullable
    FileJob head() {
        return chain.isEmpty() ? null : chain.get(chain.size() - 1);
    }

    /** The key and digest of each row of a chained job's file. */
    String rowsAt(FileJob job) {
        List<FileJob> upTo = chain.subList(0, chain.indexOf(job) + 1);
        return """
                SELECT key, digest FROM %1$s o LEFT JOIN (
                    SELECT key, max(batch) AS last FROM %1$s WHERE %2$b AND batch = ANY(%3$s) GROUP BY key) later USING (key)
                WHERE batch = ANY(%4$s) AND kind <> %5$d AND batch = coalesce(last, batch)""".formatted(
                        observations,
                        upTo.size() > 1,
                        batches(upTo.stream().skip(1)),
                        batches(upTo.stream()),
                        Kind.ABSENT.code());
    }

    /** The last job with {@code clear} up to that time, and those after it. */
    List<FileJob> holdingAt(long micros) {
        List<FileJob> holding = new ArrayList<>();
        jobs.stream()
                .filter(job -> !job.undone() && job.time() <= micros)
                .sorted(Comparator.comparingLong(FileJob::time).thenComparingLong(FileJob::job))
                .forEach(job -> {
                    if (job.clear()) {
                        holding.clear();
                    }
                    holding.add(job);
                });
        return holding;
    }

    /** The keys that those jobs' files had, each once. */
    String keysOf(List<FileJob> holding) {
        // Whatever a chained job has beyond the one before it, it stored itself.
        Stream<String> inherited = holding.stream()
                .filter(job -> chain.indexOf(job) > 0 && !holding.contains(chain.get(chain.indexOf(job) - 1)))
                .map(job -> "SELECT key FROM (" + rowsAt(job) + ") inherited");
        String stored = "SELECT key FROM %s WHERE batch = ANY(%s) AND kind <> %d"
                .formatted(observations, batches(holding.stream()), Kind.ABSENT.code());
        return "SELECT DISTINCT key FROM ("
                + Stream.concat(Stream.of(stored), inherited).collect(joining(" UNION ALL ")) + ") held";
    }

    static String batches(Stream<FileJob> jobs) {
        return jobs.map(job -> Long.toString(job.batch())).collect(joining(",", "'{", "}'::bigint[]"));
    }
}
