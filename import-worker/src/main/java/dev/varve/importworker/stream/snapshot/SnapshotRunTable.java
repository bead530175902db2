package dev.varve.importworker.stream.snapshot;

import com.google.common.base.Joiner;
import dev.varve.fold.observation.SnapshotWindow;
import dev.varve.importworker.stream.state.SourcePartition;
import dev.varve.importworker.stream.state.StateStore;
import dev.varve.importworker.stream.state.StateWarningTable;
import dev.varve.importworker.stream.state.StateWarningTable.Cause;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jdbi.v3.core.statement.Query;
import org.jdbi.v3.core.statement.StatementContext;
import org.jspecify.annotations.Nullable;

/**
 * Stores where the reads of snapshots lie in an import's topics, and which snapshots have yet to delete what they lack.
 */
record SnapshotRunTable(StateStore state) {
    /** The rejects that stand during a correction, which has withdrawn some and added others. */
    private static final String CORRECTED_REJECTS = """
            (SELECT * FROM stg.reject r
             WHERE NOT EXISTS (SELECT FROM pg_temp.withdrawn w WHERE w.lane = r.lane AND w.position = r.position)
             UNION ALL SELECT * FROM pg_temp.reject)""";

    private static final String THIS_RUN =
            "import_id = :import AND lane = :partitionId AND first_offset = :firstOffset";

    /**
     * The last read of a snapshot that waits until the import has read all partitions past it.
     *
     * @param topicEnds by partition, where the topic ended after that read was seen
     * @param applied whether the snapshot has deleted what it lacks before, and was read again since
     */
    record Pending(SnapshotReadRun end, List<Long> topicEnds, boolean applied) {}

    /**
     * What the import has never read of a partition, because Kafka had dropped it.
     *
     * @param retired whether the partition is no longer read, as after its topic was made anew
     * @param gapEnd the offset that follows the last unread events, or 0
     * @param endAtGap where the partition ended when it was opened, or when its topic last went on past a gap
     * @param untrackedUntil the events before this offset were read before Varve recorded snapshots
     */
    record Coverage(SourcePartition partition, boolean retired, long gapEnd, long endAtGap, long untrackedUntil) {}

    /**
     * Adds the run, or widens the stored one that starts at the same offset.
     *
     * @param pending whether it is to delete the keys of its table that the snapshot lacks
     * @param endsOthers whether it is to end the snapshot of the topic's other tables too
     * @param topicEnds null to take the ends that were last stored for the partitions. A stored run keeps its own.
     */
    void add(SnapshotReadRun run, boolean pending, boolean endsOthers, @Nullable List<Long> topicEnds) {
        state.update("""
                INSERT INTO state.snapshot_run AS known (
                    import_id, topic, table_id, table_name, lane, first_offset, last_offset, from_micros, until_micros,
                    position, starts, ends, pending, ends_others, topic_ends)
                VALUES (:import, :topic, :tableId, :tableName, :partitionId, :firstOffset, :lastOffset, :from, :until,
                        :position::bytea, :starts, :ends, :pending, :endsOthers,
                        CASE WHEN :ends THEN coalesce(:topicEnds::text::bigint[], ARRAY(
                            SELECT end_offset FROM stg.lane WHERE import_id = :import AND topic = :topic AND NOT retired
                            ORDER BY partition)) END)
                ON CONFLICT (lane, first_offset) DO UPDATE SET
                    last_offset = greatest(known.last_offset, excluded.last_offset),
                    from_micros = least(known.from_micros, excluded.from_micros),
                    until_micros = greatest(known.until_micros, excluded.until_micros),
                    pending = known.pending OR excluded.pending,
                    ends_others = known.ends_others OR excluded.ends_others""")
                .bindMethods(run)
                .bind("pending", pending)
                .bind("endsOthers", endsOthers)
                .bind(
                        "topicEnds",
                        topicEnds == null ? null : "{" + Joiner.on(',').join(topicEnds) + "}")
                .execute();
    }

    List<SnapshotReadRun> of(String topic, long tableId) {
        return runs("topic = :topic AND table_id = :table")
                .bind("topic", topic)
                .bind("table", tableId)
                .map(SnapshotRunTable::run)
                .list();
    }

    /** The runs of each other table in that run's topic. */
    Collection<List<SnapshotReadRun>> ofOtherTables(SnapshotReadRun run) {
        return runs("topic = :topic AND table_id <> :tableId")
                .bindMethods(run)
                .map(SnapshotRunTable::run)
                .collect(Collectors.groupingBy(SnapshotReadRun::tableId))
                .values();
    }

    /** The snapshots that have yet to delete the keys that they lack. */
    List<Pending> pending() {
        return runs("pending ORDER BY until_micros")
                .map(SnapshotRunTable::pendingEnd)
                .list();
    }

    /** The last reads of whole snapshots that have yet to end the topic's other tables. */
    List<Pending> endingOthers() {
        return runs("ends_others ORDER BY until_micros")
                .map(SnapshotRunTable::pendingEnd)
                .list();
    }

    /** Makes the {@code others} the pending ends of their tables, since the snapshot has ended with {@code last}. */
    void endOthers(SnapshotReadRun last, List<SnapshotReadRun> others) {
        for (SnapshotReadRun other : others) {
            state.update("""
                    UPDATE state.snapshot_run SET ends = true, pending = true, topic_ends = (
                        SELECT topic_ends FROM state.snapshot_run WHERE lane = :last.partitionId AND first_offset = :last.firstOffset)
                    WHERE\s""" + THIS_RUN)
                    .bindMethods(other)
                    .bindMethods("last", last)
                    .execute();
        }
        state.update("UPDATE state.snapshot_run SET ends_others = false WHERE " + THIS_RUN)
                .bindMethods(last)
                .execute();
    }

    /** Ends a snapshot's wait. {@code applied} says whether it has deleted the keys that it lacks. */
    void close(SnapshotReadRun end, boolean applied) {
        state.update("UPDATE state.snapshot_run SET pending = false, applied = :applied WHERE " + THIS_RUN)
                .bind("applied", applied)
                .bindMethods(end)
                .execute();
    }

    /** By the partition's id. */
    Map<Integer, Coverage> coverage(String topic) {
        return state.query("SELECT * FROM stg.lane WHERE import_id = :import AND topic = :topic")
                .bind("topic", topic)
                .map((row, context) -> new Coverage(
                        SourcePartition.read(row),
                        row.getBoolean("retired"),
                        row.getLong("gap_end"),
                        row.getLong("end_at_gap"),
                        row.getLong("untracked_until")))
                .collectToMap(coverage -> coverage.partition().id(), coverage -> coverage);
    }

    /** Whether a record that may be a read of the snapshot is rejected. Unless {@code anyKey}, only one of unknown key counts. */
    boolean hasRejects(SnapshotWindow window, boolean anyKey) {
        String sql = """
                SELECT EXISTS (
                    SELECT FROM %s rejected
                    WHERE import_id = :import AND lane = :lane AND "offset" BETWEEN :first - 1 AND :last + 1
                      AND octet_length(record) > 0 AND (key IS NULL OR :anyKey))""".formatted(state.isCopy() ? CORRECTED_REJECTS : "stg.reject");
        return window.offsets().entrySet().stream()
                .anyMatch(offsets -> state.query(sql)
                        .bind("lane", offsets.getKey())
                        .bindMethods(offsets.getValue())
                        .bind("anyKey", anyKey)
                        .mapTo(boolean.class)
                        .one());
    }

    /** Raises a warning that lasts until a complete snapshot of the table, from that time or later, has deleted. */
    String warnOfVanishedKeys(String topic, long tableId, long time, String warning) {
        return new StateWarningTable(state).raise(Cause.VANISHED_KEYS, topic + " " + tableId, time, warning);
    }

    void clearWarnings(SnapshotReadRun end) {
        new StateWarningTable(state).clear(Cause.VANISHED_KEYS, end.topic() + " " + end.tableId(), end.until());
    }

    private Query runs(String condition) {
        return state.query("SELECT * FROM state.snapshot_run WHERE import_id = :import AND " + condition);
    }

    private static Pending pendingEnd(ResultSet row, StatementContext context) throws SQLException {
        List<Long> topicEnds = List.of((Long[]) row.getArray("topic_ends").getArray());
        return new Pending(run(row, context), topicEnds, row.getBoolean("applied"));
    }

    private static SnapshotReadRun run(ResultSet row, StatementContext context) throws SQLException {
        return new SnapshotReadRun(
                row.getString("topic"),
                row.getLong("table_id"),
                row.getString("table_name"),
                row.getInt("lane"),
                row.getLong("first_offset"),
                row.getLong("last_offset"),
                row.getLong("from_micros"),
                row.getLong("until_micros"),
                row.getBytes("position"),
                row.getBoolean("starts"),
                row.getBoolean("ends"));
    }
}
