package dev.varve.modelservice.workers;

import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.plan.StagedKeys;
import dev.varve.modelservice.database.ModelDatabase;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What other services keep up to date about jobs and imports. Nothing here reads the rows that it is about. */
@Singleton
public class OpenProblemStore {
    private final ModelDatabase database;

    OpenProblemStore(ModelDatabase database) {
        this.database = database;
    }

    /** The rows that are rejected now, by the job that read them and by the correction that last did. */
    public Map<Long, Long> rejectedByJob(List<Long> jobs) {
        return sums("stg.reject_counts", "unnest(ARRAY[job, correction])", jobs);
    }

    public Map<Long, Long> unresolvedByJob(List<Long> jobs) {
        return sums("cor.unresolved_counts", "job", jobs);
    }

    public Map<Long, Long> unresolvedByEntity(List<Long> entities) {
        return sums("cor.unresolved_counts", "entity", entities);
    }

    /** By the id of their stream's job, the warnings whose cause lasts. */
    public Map<Long, List<String>> warnings() {
        return !database.canRead("stg.state_warnings")
                ? Map.of()
                : database.jdbi()
                        .withHandle(handle -> handle.createQuery(
                                        "SELECT job, warning FROM stg.state_warnings ORDER BY 2")
                                .map((row, context) -> Map.entry(row.getLong(1), row.getString(2)))
                                .collect(Collectors.groupingBy(
                                        Map.Entry::getKey,
                                        Collectors.mapping(Map.Entry::getValue, Collectors.toList()))));
    }

    public StagedKeys stagedKeys(Entity entity, Import anImport) {
        if (!hasStaged(entity, anImport)) {
            return StagedKeys.NONE;
        }
        String respelled = "SELECT EXISTS (SELECT FROM stg.respelling_imports WHERE import_id = ?)";
        return database.canRead("stg.respelling_imports") && !database.one(respelled, boolean.class, anImport.id())
                ? StagedKeys.PLAIN
                : StagedKeys.RESPELLED;
    }

    /** Whether that import has brought any history: a file that was no dry run, or events that were not all rejected. */
    private boolean hasStaged(Entity entity, Import anImport) {
        String observations = "stg.observations_" + entity.id();
        return database.canRead(observations)
                && database.one("""
                SELECT EXISTS (SELECT FROM stg.stream_states WHERE import_id = ? AND last_batch > 0) AND EXISTS (SELECT FROM %s)
                    OR EXISTS (SELECT FROM stg.file_jobs f JOIN stg.batches b ON (b.entity, b.number) = (f.entity, f.batch)
                               WHERE f.entity = ? AND import_id = ? AND NOT dry_run)""".formatted(observations), boolean.class, anImport.id(), entity.id(), anImport.id());
    }

    private Map<Long, Long> sums(String view, String id, List<Long> ids) {
        if (ids.isEmpty() || !database.canRead(view)) {
            return Map.of();
        }
        String sql = "SELECT id, sum(count) FROM (SELECT %s AS id, count FROM %s) c WHERE id = ANY(:ids) GROUP BY id"
                .formatted(id, view);
        return database.jdbi()
                .withHandle(handle -> handle.createQuery(sql)
                        .bindArray("ids", Long.class, ids)
                        .map((row, context) -> Map.entry(row.getLong(1), row.getLong(2)))
                        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }
}
