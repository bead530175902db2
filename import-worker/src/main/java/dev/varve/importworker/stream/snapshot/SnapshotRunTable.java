package dev.varve.importworker.stream.snapshot;

import dev.varve.fold.observation.SnapshotWindow;
import dev.varve.importworker.stream.state.SourcePartition;
import dev.varve.importworker.stream.state.StateStore;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Where the reads of snapshots lie in an import's topics, and which snapshots are still to delete what they lack. */
public final class SnapshotRunTable {
    private static final String COLUMNS =
            "topic, table_id, table_name, lane, first_offset, last_offset, from_micros, until_micros, position, starts, ends";

    private final StateStore memory;

    public SnapshotRunTable(StateStore memory) {
        this.memory = memory;
    }

    /**
     * Reads of one snapshot of one table that follow each other in one lane.
     *
     * @param starts whether its first read is marked as the table's first
     * @param ends whether it is the read that is marked as the table's last, or else was found to have that read
     */
    @SuppressWarnings("ArrayRecordComponent") // told apart by lane and offset
    public record Run(
            String topic,
            long tableId,
            String tableName,
            int lane,
            long firstOffset,
            long lastOffset,
            long from,
            long until,
            byte @Nullable [] position,
            boolean starts,
            boolean ends) {
        public Run extended(long offset, long time) {
            return new Run(
                    topic,
                    tableId,
                    tableName,
                    lane,
                    firstOffset,
                    offset,
                    Math.min(from, time),
                    Math.max(until, time),
                    position,
                    starts,
                    ends);
        }
    }

    /**
     * The last read of a snapshot that is still to delete what it lacks.
     *
     * @param topicEnds by partition, where the topic ended after that read was seen
     * @param applied whether it has done so before, and was read again since
     */
    public record Pending(Run end, List<Long> topicEnds, boolean applied) {}

    /**
     * What was never read of a lane.
     *
     * @param gapEnd the offset that follows the last such events, or 0
     * @param endAtGap where the lane ended when it was opened, or its topic last went on past a gap
     * @param untrackedUntil earlier events were read, but their snapshots were not recorded
     */
    public record Coverage(SourcePartition lane, boolean retired, long gapEnd, long endAtGap, long untrackedUntil) {}

    /**
     * A run that is known keeps its topic's ends. Without any, the ends that were last noted for the lanes count.
     *
     * @param pending whether it is to delete the keys of its table that the snapshot lacks
     * @param endsOthers whether it is to end the snapshot's other tables
     */
    public void add(Run run, boolean pending, boolean endsOthers, @Nullable List<Long> topicEnds) {
        memory.update("""
                        INSERT INTO memory.snapshot_run AS known (import_id, %s, pending, ends_others, topic_ends)
                        VALUES (:import, :topic, :tableId, :tableName, :lane, :firstOffset, :lastOffset, :from, :until,
                                :position::bytea, :starts, :ends, :pending, :endsOthers,
                                CASE WHEN :ends THEN coalesce(:topicEnds::text::bigint[], ARRAY(
                                    SELECT end_offset FROM stg.lane
                                    WHERE import_id = :import AND topic = :topic AND NOT retired ORDER BY partition)) END)
                        ON CONFLICT (lane, first_offset) DO UPDATE
                        SET last_offset = greatest(known.last_offset, excluded.last_offset),
                            from_micros = least(known.from_micros, excluded.from_micros),
                            until_micros = greatest(known.until_micros, excluded.until_micros),
                            pending = known.pending OR excluded.pending,
                            ends_others = known.ends_others OR excluded.ends_others""".formatted(COLUMNS))
                .bindMethods(run)
                .bind("pending", pending)
                .bind("endsOthers", endsOthers)
                .bind(
                        "topicEnds",
                        topicEnds == null
                                ? null
                                : topicEnds.toString().replace('[', '{').replace(']', '}'))
                .execute();
    }

    public List<Run> of(String topic, long tableId) {
        return memory.query(
                        "SELECT %s FROM memory.snapshot_run WHERE import_id = :import AND topic = :topic AND table_id = :table"
                                .formatted(COLUMNS))
                .bind("topic", topic)
                .bind("table", tableId)
                .map((row, context) -> run(row))
                .list();
    }

    /** The runs of each other table in that run's topic. */
    public Collection<List<Run>> ofOtherTables(Run run) {
        return memory.query(
                        "SELECT %s FROM memory.snapshot_run WHERE import_id = :import AND topic = :topic AND table_id <> :tableId"
                                .formatted(COLUMNS))
                .bindMethods(run)
                .map((row, context) -> run(row))
                .collect(Collectors.groupingBy(Run::tableId))
                .values();
    }

    public List<Pending> pending() {
        return where("pending");
    }

    /** The last reads of snapshots that are still to end their other tables. */
    public List<Pending> endingOthers() {
        return where("ends_others");
    }

    /** Makes those runs the pending ends of their tables, which the snapshot with that last read has ended too. */
    public void endOthers(Run last, List<Run> others) {
        for (Run other : others) {
            memory.update("""
                            UPDATE memory.snapshot_run other SET ends = true, pending = true, topic_ends = last.topic_ends
                            FROM memory.snapshot_run last
                            WHERE other.import_id = :import AND (other.lane, other.first_offset) = (:other.lane, :other.firstOffset)
                              AND (last.lane, last.first_offset) = (:last.lane, :last.firstOffset)""")
                    .bindMethods("other", other)
                    .bindMethods("last", last)
                    .execute();
        }
        memory.update("""
                        UPDATE memory.snapshot_run SET ends_others = false
                        WHERE import_id = :import AND lane = :lane AND first_offset = :firstOffset""").bindMethods(last).execute();
    }

    private List<Pending> where(String condition) {
        return memory.query(
                        "SELECT %s, topic_ends, applied FROM memory.snapshot_run WHERE import_id = :import AND %s ORDER BY until_micros"
                                .formatted(COLUMNS, condition))
                .map((row, context) -> new Pending(run(row), numbers(row.getArray(12)), row.getBoolean(13)))
                .list();
    }

    public void close(Run end, boolean applied) {
        memory.update("""
                        UPDATE memory.snapshot_run SET pending = false, applied = :applied
                        WHERE import_id = :import AND lane = :lane AND first_offset = :offset""")
                .bind("applied", applied)
                .bind("lane", end.lane())
                .bind("offset", end.firstOffset())
                .execute();
    }

    /** By the id of the lane, with the lanes that are no longer read. */
    public Map<Integer, Coverage> coverage(String topic) {
        return memory.query("""
                        SELECT id, topic, topic_id, partition, next_offset, end_offset, diverged,
                               retired, gap_end, end_at_gap, untracked_until
                        FROM stg.lane WHERE import_id = :import AND topic = :topic""")
                .bind("topic", topic)
                .map((row, context) -> new Coverage(
                        SourcePartition.read(row, 1),
                        row.getBoolean(8),
                        row.getLong(9),
                        row.getLong(10),
                        row.getLong(11)))
                .collectToMap(coverage -> coverage.lane().id(), coverage -> coverage);
    }

    /** Whether a record that may be one of the snapshot's is rejected: any, or only one whose key is unknown. */
    public boolean hasRejects(SnapshotWindow window, boolean anyKey) {
        return window.offsets().entrySet().stream()
                .anyMatch(lane -> memory.query("""
                        SELECT EXISTS (
                            SELECT FROM %s rejected
                            WHERE import_id = :import AND lane = :lane AND "offset" BETWEEN :first - 1 AND :last + 1
                              AND octet_length(record) > 0 AND (key IS NULL OR :anyKey))""".formatted(memory.rejects()))
                        .bind("lane", lane.getKey())
                        .bindMethods(lane.getValue())
                        .bind("anyKey", anyKey)
                        .mapTo(boolean.class)
                        .one());
    }

    private static Run run(ResultSet row) throws SQLException {
        return new Run(
                row.getString(1),
                row.getLong(2),
                row.getString(3),
                row.getInt(4),
                row.getLong(5),
                row.getLong(6),
                row.getLong(7),
                row.getLong(8),
                row.getBytes(9),
                row.getBoolean(10),
                row.getBoolean(11));
    }

    private static List<Long> numbers(Array array) throws SQLException {
        return List.of((Long[]) array.getArray());
    }
}
