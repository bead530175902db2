package dev.varve.modelservice.queue;

import dev.varve.modelservice.database.ModelDatabase;
import dev.varve.protocol.message.JobState;
import dev.varve.protocol.message.KeyChanges;
import dev.varve.protocol.message.LoadLog;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What each entity's jobs have done so far. It is counted with the job, so once, and outlives the job's pruning. */
@Singleton
public class TotalTable {
    /** Stands for the jobs that change the model. */
    public static final int NO_ENTITY = 0;

    private final ModelDatabase database;

    TotalTable(ModelDatabase database) {
        this.database = database;
    }

    /** The first three count jobs, those from {@code read} on count rows, and the last three business keys. */
    public record Total(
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
        public static final Total ZERO = new Total(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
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
        return database.jdbi()
                .withHandle(handle -> handle.createQuery("SELECT * FROM model.total")
                        .map((row, context) -> Map.entry(
                                row.getInt("entity_id"),
                                new Total(
                                        row.getLong("succeeded"),
                                        row.getLong("failed"),
                                        row.getLong("cancelled"),
                                        row.getLong("loads"),
                                        row.getLong("load_millis"),
                                        row.getLong("read"),
                                        row.getLong("rejected"),
                                        row.getLong("inserted"),
                                        row.getLong("updated"),
                                        row.getLong("removed"),
                                        row.getLong("keys_added"),
                                        row.getLong("keys_changed"),
                                        row.getLong("keys_deleted"))))
                        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }

    public void keepOnly(List<Integer> entities) {
        database.jdbi()
                .useHandle(handle -> handle.createUpdate(
                                "DELETE FROM model.total WHERE entity_id <> :none AND entity_id <> ALL(:entities)")
                        .bind("none", NO_ENTITY)
                        .bindArray("entities", Integer.class, entities)
                        .execute());
    }
}
