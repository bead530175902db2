package dev.varve.modelservice.workers;

import com.google.common.primitives.Longs;
import dev.varve.modelservice.database.ModelDatabase;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Reads the counts of rejects and of unresolved references, and the warnings that still hold. The other services keep
 * these up to date, so nothing here scans the rows that they are about. A count of zero may be missing from a result.
 */
@Singleton
public class OpenProblemStore {
    private final ModelDatabase database;

    public OpenProblemStore(ModelDatabase database) {
        this.database = database;
    }

    private record JobCount(long job, long count) {}

    private record EntityCount(int entity, long count) {}

    private record Warning(long job, String warning) {}

    /** The rows that are rejected now. Each counts for the job that read it, and for the last correction that did. */
    public Map<Long, Long> rejectedByJob(List<Long> jobs) {
        return byJob("stg.reject_counts", "unnest(ARRAY[job, correction])", jobs);
    }

    public Map<Long, Long> unresolvedByJob(List<Long> jobs) {
        return byJob("cor.unresolved_counts", "job", jobs);
    }

    public Map<Integer, Long> rejectedByEntity() {
        return byEntity("stg.reject_counts", "job NOT IN (SELECT id FROM model.cancelled_jobs)");
    }

    public Map<Integer, Long> unresolvedByEntity() {
        return byEntity("cor.unresolved_counts", "true");
    }

    /** By the id of a stream's job, the warnings whose cause still exists, such as rows without a partner in a join. */
    public Map<Long, List<String>> stateWarnings() {
        String sql = "SELECT job, warning FROM stg.state_warnings ORDER BY warning";
        return database.listIfReadable("stg.state_warnings", sql, Warning.class).stream()
                .collect(
                        Collectors.groupingBy(Warning::job, Collectors.mapping(Warning::warning, Collectors.toList())));
    }

    private Map<Long, Long> byJob(String view, String job, List<Long> jobs) {
        if (jobs.isEmpty()) {
            return Map.of();
        }
        String sql = """
                SELECT job, sum(count) AS count FROM (SELECT %s AS job, count FROM %s) counts
                WHERE job = ANY(?) GROUP BY job""".formatted(job, view);
        return database.listIfReadable(view, sql, JobCount.class, Longs.toArray(jobs)).stream()
                .collect(Collectors.toMap(JobCount::job, JobCount::count));
    }

    private Map<Integer, Long> byEntity(String view, String condition) {
        String sql = "SELECT entity, sum(count) AS count FROM %s WHERE %s GROUP BY entity".formatted(view, condition);
        return database.listIfReadable(view, sql, EntityCount.class).stream()
                .collect(Collectors.toMap(EntityCount::entity, EntityCount::count));
    }
}
