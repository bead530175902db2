package dev.varve.modelservice.queue;

import com.google.common.collect.Maps;
import com.google.common.primitives.Ints;
import dev.varve.model.findings.KeyChanges;
import dev.varve.modelservice.database.ModelDatabase;
import dev.varve.protocol.message.JobState;
import dev.varve.protocol.message.LoadLog;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Running totals of each entity's jobs, in {@code model.total}, for the metrics. They are updated in the same
 * transaction as the job, so nothing counts twice, and they remain when the job is pruned.
 */
@Singleton
public class TotalTable {
    /** The entity id under which applies and deletes are counted. */
    public static final int NO_ENTITY = 0;

    private final ModelDatabase database;

    TotalTable(ModelDatabase database) {
        this.database = database;
    }

    /**
     * {@code succeeded} to {@code cancelled} count jobs, {@code read} to {@code removed} rows, and the last three
     * business keys.
     */
    public record Total(
            int entityId,
            long succeeded,
            long failed,
            long cancelled,
            long loads,
            long loadMillis,
            long read,
            long rejected,
            long inserted,
            long updated,
            long removed,
            long keysAdded,
            long keysChanged,
            long keysDeleted) {
        public static final Total ZERO = new Total(NO_ENTITY, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    }

    public void countEnd(@Nullable Integer entity, JobState state) {
        database.jdbi()
                .useHandle(handle -> handle.createUpdate("""
                                INSERT INTO model.total AS t (entity_id, succeeded, failed, cancelled)
                                VALUES (:entity, (:state = 'SUCCEEDED')::int, (:state = 'FAILED')::int, (:state = 'CANCELLED')::int)
                                ON CONFLICT (entity_id) DO UPDATE
                                SET succeeded = t.succeeded + excluded.succeeded, failed = t.failed + excluded.failed,
                                    cancelled = t.cancelled + excluded.cancelled""")
                        .bind("entity", entity == null ? NO_ENTITY : entity)
                        .bind("state", state)
                        .execute());
    }

    public void countLoad(int entity, LoadLog log) {
        database.jdbi()
                .useHandle(handle -> handle.createUpdate("""
                                INSERT INTO model.total AS t (entity_id, loads, load_millis, read, rejected, inserted, updated, removed,
                                                              keys_added, keys_changed, keys_deleted)
                                VALUES (:id, 1, greatest(:millis, 0), :read, :rejected, :inserted, :updated, :removed,
                                        :keys.added, :keys.changed, :keys.deleted)
                                ON CONFLICT (entity_id) DO UPDATE
                                SET loads = t.loads + 1, load_millis = t.load_millis + excluded.load_millis,
                                    read = t.read + :read, rejected = t.rejected + :rejected, inserted = t.inserted + :inserted,
                                    updated = t.updated + :updated, removed = t.removed + :removed,
                                    keys_added = t.keys_added + :keys.added, keys_changed = t.keys_changed + :keys.changed,
                                    keys_deleted = t.keys_deleted + :keys.deleted""")
                        .bindMethods(log)
                        .bindMethods("keys", Objects.requireNonNullElse(log.keyChanges(), KeyChanges.NONE))
                        .bind("id", entity)
                        .bind(
                                "millis",
                                Duration.between(log.startedAt(), log.endedAt()).toMillis())
                        .execute());
    }

    /** By the id of their entity. */
    public Map<Integer, Total> all() {
        return Maps.uniqueIndex(database.list("SELECT * FROM model.total", Total.class), Total::entityId);
    }

    /** Deletes the totals of all other entities. */
    void keepOnly(List<Integer> entities) {
        database.execute(
                "DELETE FROM model.total WHERE entity_id <> ? AND entity_id <> ALL(?)",
                NO_ENTITY,
                Ints.toArray(entities));
    }
}
