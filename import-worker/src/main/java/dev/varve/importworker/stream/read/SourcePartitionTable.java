package dev.varve.importworker.stream.read;

import dev.varve.importworker.stream.state.SourcePartition;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;

/** The table {@code stg.lane}: each partition that a stream reads or has read, with its offsets. */
public record SourcePartitionTable(Handle handle) {
    /** Adds all of them or none. A partition that another worker has added meanwhile stays as it is. */
    public void add(int importId, List<SourcePartition> partitions) {
        handle.useTransaction(transaction -> partitions.forEach(partition -> transaction
                .createUpdate("""
                        INSERT INTO stg.lane (
                            import_id, topic, topic_id, partition, next_offset, end_offset, gap_end, end_at_gap)
                        VALUES (:import, :topic, :topicId, :partition, :next, :end, :next, :end)
                        ON CONFLICT DO NOTHING""")
                .bind("import", importId)
                .bindMethods(partition)
                .execute()));
    }

    void setEnds(List<SourcePartition> partitions) {
        partitions.forEach(partition -> handle.createUpdate(
                        "UPDATE stg.lane SET end_offset = :end WHERE id = :id AND end_offset <> :end")
                .bindMethods(partition)
                .execute());
    }

    void setDiverged(SourcePartition partition) {
        handle.execute("UPDATE stg.lane SET diverged = true WHERE id = ?", partition.id());
    }

    /** False if a partition no longer stands where it is given. The caller must then roll back. */
    boolean advance(int importId, Map<SourcePartition, Long> nextOffsets) {
        String move =
                "UPDATE stg.lane SET next_offset = ? WHERE id = ? AND next_offset = ? AND NOT retired AND NOT diverged";
        for (var next : nextOffsets.entrySet()) {
            SourcePartition from = next.getKey();
            if (handle.execute(move, next.getValue(), from.id(), from.next()) == 0) {
                return false;
            }
        }
        // `varve wait` goes by joined_offset, which follows only while no row waits to be joined.
        handle.createUpdate("""
                        UPDATE stg.lane SET joined_offset = next_offset
                        WHERE import_id = :import AND joined_offset <> next_offset
                          AND NOT EXISTS (SELECT FROM stg.changed_row WHERE import_id = :import)""").bind("import", importId).execute();
        return true;
    }

    /** For an import whose rows are all to be joined again. */
    void resetJoinedOffsets(int importId) {
        handle.execute("UPDATE stg.lane SET joined_offset = 0 WHERE import_id = ?", importId);
    }

    /**
     * Moves the partition past its loss, or retires it for its successor. Records the gap, in which a snapshot may have
     * lost reads.
     */
    void skip(int importId, LostEvents loss) {
        SourcePartition resumeAt = loss.resumeAt();
        if (resumeAt != null && resumeAt.id() == loss.partition().id()) {
            handle.createUpdate("""
                            UPDATE stg.lane SET next_offset = greatest(next_offset, :next), gap_end = :next, end_offset = :end
                            WHERE id = :id""").bindMethods(resumeAt).execute();
        } else {
            handle.execute(
                    "UPDATE stg.lane SET retired = true WHERE id = ?",
                    loss.partition().id());
            if (resumeAt != null) {
                add(importId, List.of(resumeAt));
            }
        }
        handle.execute(
                "UPDATE stg.lane SET end_at_gap = greatest(next_offset, end_offset) WHERE import_id = ? AND topic = ?",
                importId,
                loss.partition().topic());
    }
}
