package dev.varve.importworker.stream.read;

import dev.varve.importworker.stream.state.SourcePartition;
import dev.varve.importworker.stream.state.StreamTable;
import java.util.List;

/**
 * Where a stream stands, as read from the database in one statement.
 *
 * @param halted whether it is paused, stopped, or held by a running correction
 * @param revision see {@link StreamTable}
 * @param unsettled whether it has stored events whose effect is not staged yet, such as rows that wait to be joined
 * @param missingTopics those that did not exist when Kafka was last asked
 */
public record StreamProgress(
        boolean halted,
        long revision,
        boolean unsettled,
        List<String> missingTopics,
        List<SourcePartition> partitions) {}
