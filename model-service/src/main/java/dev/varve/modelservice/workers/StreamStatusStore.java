package dev.varve.modelservice.workers;

import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.modelservice.database.ModelDatabase;
import dev.varve.platform.staging.StagingViewStore;
import dev.varve.protocol.api.Reject;
import dev.varve.protocol.message.Query;
import jakarta.inject.Singleton;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jdbi.v3.core.transaction.TransactionIsolationLevel;
import org.jspecify.annotations.Nullable;

/** What the import worker's views say about streams and rejects. */
@Singleton
public class StreamStatusStore {
    private final ModelDatabase database;

    StreamStatusStore(ModelDatabase database) {
        this.database = database;
    }

    /** How the reading of an import's topics is getting on. */
    public record Stream(
            String state, @Nullable String detail, @Nullable Long lag, long lastBatch, long skipped) {
        public boolean running() {
            return state.equals("running");
        }

        public boolean paused() {
            return state.equals("paused");
        }

        public boolean stopped() {
            return state.equals("stopped");
        }

        public @Nullable String reason() {
            if (detail == null || detail.isEmpty()) {
                return running() ? null : state;
            }
            return (paused() || stopped()) && !detail.startsWith(state) ? state + ": " + detail : detail;
        }

        /** A stream is no further on than the capture that feeds it. */
        public Stream behind(Capture capture) {
            if (!running()) {
                return this;
            }
            return switch (capture.state()) {
                case "failed" ->
                    new Stream("waiting", "the capture failed: " + capture.detail(), lag, lastBatch, skipped);
                case "starting" -> new Stream(state, "the capture is starting", lag, lastBatch, skipped);
                case "snapshot" -> new Stream(state, "taking a snapshot", lag, lastBatch, skipped);
                default -> this;
            };
        }
    }

    /** {@code slotLag} is the bytes of WAL that its slot holds back. */
    public record Capture(
            String state, @Nullable String detail, @Nullable Long slotLag) {}

    /** In seconds: the age of the newest loaded change, and how long the next batch has waited for its load. */
    public record Freshness(@Nullable Double newestChangeAge, double loadLag) {}

    public record Lane(String topic, int partition) {}

    /** Reads one state of the entity's staging. */
    public <T> T read(Entity entity, Function<StagingViewStore, T> reading) {
        return database.jdbi()
                .inTransaction(
                        TransactionIsolationLevel.REPEATABLE_READ,
                        handle -> reading.apply(StagingViewStore.latest(handle, entity.id())));
    }

    /** By the number that observations have for them. */
    public Map<Integer, Lane> lanes() {
        return map(
                "lanes",
                "SELECT id, topic, partition FROM stg.lanes",
                (row, context) -> Map.entry(row.getInt(1), new Lane(row.getString(2), row.getInt(3))));
    }

    /** By the id of their job. */
    public Map<Long, Stream> streams() {
        return map(
                "stream_states",
                """
                SELECT job, state, detail, lag, last_batch, coalesce(skipped, 0)
                FROM stg.stream_states LEFT JOIN stg.skipped_events USING (import_id)""",
                (row, context) -> Map.entry(
                        row.getLong(1),
                        new Stream(
                                row.getString(2),
                                row.getString(3),
                                row.getObject(4, Long.class),
                                row.getLong(5),
                                row.getLong(6))));
    }

    /** By the id of their stream's job, the warnings of columns that are read and that no event has had. */
    public Map<Long, List<String>> columnWarnings() {
        return map(
                "column_warnings",
                "SELECT job, warnings FROM stg.column_warnings",
                (row, context) -> Map.entry(
                        row.getLong(1), List.of((String[]) row.getArray(2).getArray())));
    }

    /** By the name of their source. */
    public Map<String, Capture> captures() {
        return map(
                "capture_states",
                "SELECT source, state, detail, slot_lag FROM stg.capture_states",
                (row, context) -> Map.entry(
                        row.getString(1),
                        new Capture(row.getString(2), row.getString(3), row.getObject(4, Long.class))));
    }

    /** By the id of their entity. */
    public Map<Integer, Freshness> freshness() {
        return !database.canRead("cor.loaded_batches")
                ? Map.of()
                : map(
                        "batches",
                        """
                SELECT e.id,
                       date_part('epoch', clock_timestamp() - CASE WHEN b.number IS NULL THEN e.newest ELSE b.follows END),
                       coalesce(date_part('epoch', clock_timestamp() - b.staged_at), 0)
                FROM stg.entities e
                JOIN cor.loaded_batches l ON l.entity = e.id
                LEFT JOIN LATERAL (SELECT * FROM stg.batches WHERE entity = e.id AND number > l.loaded_batch
                                   ORDER BY number LIMIT 1) b ON true""",
                        (row, context) -> Map.entry(
                                row.getInt(1), new Freshness(row.getObject(2, Double.class), row.getDouble(3))));
    }

    /** By the id of their import, how many offsets before those ends are unread. */
    public Map<Integer, Long> unread(List<Query.End> ends) {
        return database.jdbi()
                .withHandle(handle -> handle.createQuery("""
                        SELECT import_id, sum(e.last - coalesce(o.next_offset, 0))
                        FROM unnest(:imports, :topics, :partitions, :offsets) e(import_id, topic, partition, last)
                        LEFT JOIN stg.stream_offsets o USING (import_id, topic, partition)
                        WHERE e.last > coalesce(o.next_offset, 0)
                        GROUP BY import_id""")
                        .bindArray(
                                "imports",
                                Integer.class,
                                ends.stream().map(Query.End::importId).toList())
                        .bindArray(
                                "topics",
                                String.class,
                                ends.stream().map(Query.End::topic).toList())
                        .bindArray(
                                "partitions",
                                Integer.class,
                                ends.stream().map(Query.End::partition).toList())
                        .bindArray(
                                "offsets",
                                Long.class,
                                ends.stream().map(Query.End::offset).toList())
                        .map((row, context) -> Map.entry(row.getInt(1), row.getLong(2)))
                        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }

    /** By the id of their entity. */
    public Map<Integer, Long> rejectCounts() {
        return map("reject_counts", """
                SELECT entity, sum(count) FROM stg.reject_counts
                WHERE job NOT IN (SELECT id FROM model.cancelled_jobs) GROUP BY entity""", (row, context) -> Map.entry(row.getInt(1), row.getLong(2)));
    }

    public List<Reject> rejects(Entity entity, @Nullable Long job, long after, int limit) {
        String sql = """
                SELECT id, job, import_id, position, reason, data, at FROM stg.rejects
                WHERE entity = ? AND id > ? AND job NOT IN (SELECT id FROM model.cancelled_jobs) %s
                ORDER BY id LIMIT ?""".formatted(job == null ? "" : "AND job = " + job);
        return database.jdbi()
                .withHandle(handle -> handle.select(sql, entity.id(), after, limit)
                        .map((row, context) -> reject(entity, row))
                        .list());
    }

    private static Reject reject(Entity entity, ResultSet row) throws SQLException {
        return new Reject(
                row.getLong("id"),
                row.getLong("job"),
                entity.importById(row.getInt("import_id")).map(Import::name).orElse(null),
                row.getString("position"),
                row.getString("reason"),
                row.getString("data"),
                row.getTimestamp("at").toInstant());
    }

    /** The queue must show also before the first import worker has made its views. */
    private <K, V> Map<K, V> map(String view, String sql, RowMapper<Map.Entry<K, V>> entry) {
        if (!database.canRead("stg." + view)) {
            return Map.of();
        }
        return database.jdbi()
                .withHandle(handle -> handle.createQuery(sql)
                        .map(entry)
                        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }
}
