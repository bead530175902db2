package dev.varve.modelservice.queue;

import dev.varve.modelservice.database.ModelDatabase;
import dev.varve.protocol.api.Job;
import dev.varve.protocol.api.JobFilter;
import dev.varve.protocol.message.JobState;
import io.quarkus.hibernate.orm.panache.PanacheRepositoryBase;
import jakarta.inject.Singleton;
import jakarta.persistence.LockModeType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The queue. */
@Singleton
public class JobTable implements PanacheRepositoryBase<StoredJob, Long> {
    private final ModelDatabase database;
    private final JobLineStore lines;

    JobTable(ModelDatabase database, JobLineStore lines) {
        this.lines = lines;
        this.database = database;
    }

    public long nextId() {
        return database.one("SELECT nextval('model.job_id')", long.class);
    }

    public long newestId() {
        return database.one("SELECT coalesce(max(id), 0) FROM model.job", long.class);
    }

    public Optional<StoredJob> lock(long id) {
        return findByIdOptional(id, LockModeType.PESSIMISTIC_WRITE);
    }

    public List<StoredJob> open() {
        return lines.explain(list("endedAt is null order by id"));
    }

    public List<StoredJob> lockOpen() {
        return find("endedAt is null order by id")
                .withLock(LockModeType.PESSIMISTIC_WRITE)
                .list();
    }

    /** Newest first, from below the given id. */
    public List<StoredJob> newest(JobFilter filter, long below, int limit) {
        Map<String, Object> arguments = new HashMap<>(Map.of("below", below));
        StringBuilder conditions = new StringBuilder("id < :below");
        if (filter.entity() != null) {
            conditions.append(" and entity = :entity");
            arguments.put("entity", filter.entity());
        }
        if (filter.kind() != null) {
            conditions.append(" and kind = :kind");
            arguments.put("kind", filter.kind());
        }
        if (filter.state() != null && filter.state().ended()) {
            conditions.append(" and state = :state");
            arguments.put("state", filter.state());
        }
        if (filter.open() || filter.liveState()) {
            conditions.append(" and endedAt is null");
        }
        return find(conditions + " order by id desc", arguments).page(0, limit).list();
    }

    /** The latest job whose rows came from the same bytes and still count. */
    public Optional<StoredJob> loaded(int entity, String digest) {
        return find(
                        "entityId = ?1 and fileDigest = ?2 and state = ?3 and not dryRun order by id desc",
                        entity,
                        digest,
                        JobState.SUCCEEDED)
                .firstResultOptional();
    }

    public Optional<StoredJob> openUndo(long target) {
        return find("endedAt is null and kind = ?1 and target = ?2 and not dryRun", Job.Kind.UNDO, target)
                .firstResultOptional();
    }
}
