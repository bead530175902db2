package dev.varve.importworker.stream.drift;

import java.util.List;
import java.util.Set;

/**
 * The columns that the schema of some events declares.
 *
 * @param table the source's table, since the shards in one topic change one by one; empty where events name none
 * @param columns including those of the message key, those that a capture left out, and the
 *     {@link DeclaredMembers}
 * @param keyColumns the columns of the message key
 */
public record TopicSchema(String topic, String table, Set<String> columns, List<String> keyColumns) {
    boolean isOfSameTable(TopicSchema other) {
        return topic.equals(other.topic) && table.equals(other.table);
    }
}
