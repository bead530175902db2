package dev.varve.importworker.stream.state;

import java.sql.ResultSet;
import java.sql.SQLException;
import org.apache.kafka.common.TopicPartition;

/**
 * One partition of one topic, as one import reads it: a row of {@code stg.lane}. If a topic is deleted and created
 * again, its offsets start over, so its partitions get new rows with new ids.
 *
 * @param id what observations and rejects store in their column {@code lane}
 * @param partition Kafka's number of the partition
 * @param next the first offset that is not read yet
 * @param end where the partition ended when Kafka was last asked
 * @param diverged whether a new leader has other records at offsets that were read already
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
