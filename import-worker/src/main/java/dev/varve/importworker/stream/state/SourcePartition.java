package dev.varve.importworker.stream.state;

import java.sql.ResultSet;
import java.sql.SQLException;
import org.apache.kafka.common.TopicPartition;

/**
 * One partition of one topic, as one import reads it. A topic that is made anew gets new lanes.
 *
 * @param next the first offset that is not read yet
 * @param end where the partition ended when it was last asked
 * @param diverged whether a new leader has given offsets that were read already to other events
 */
public record SourcePartition(
        int id, String topic, String topicId, int partition, long next, long end, boolean diverged) {
    public SourcePartition at(long offset) {
        return new SourcePartition(id, topic, topicId, partition, offset, end, diverged);
    }

    public SourcePartition endingAt(long offset) {
        return new SourcePartition(id, topic, topicId, partition, next, offset, diverged);
    }

    public TopicPartition topicPartition() {
        return new TopicPartition(topic, partition);
    }

    /** Where a user finds an event. */
    public String place(long offset) {
        return topic + ", partition " + partition + ", offset " + offset;
    }

    public static SourcePartition read(ResultSet row) throws SQLException {
        return new SourcePartition(
                row.getInt("id"),
                row.getString("topic"),
                row.getString("topic_id"),
                row.getInt("partition"),
                row.getLong("next_offset"),
                row.getLong("end_offset"),
                row.getBoolean("diverged"));
    }
}
