package dev.varve.importworker.stream.read;

import dev.varve.importworker.stream.state.SourcePartition;
import java.util.List;

/**
 * Where a stream stands, as read from the database in one statement.
 *
 * @param halted whether it is paused, stopped, or held by a running correction
 * @param revision rises whenever the import's definition or state changes. A batch commits only at the revision that
 *     it was computed from.
 * @param unsettled whether it has stored events whose effect is not staged yet, such as rows that wait to be joined
 * @param missingTopics those that did not exist when Kafka was last asked
 */
public record StreamProgress(
        boolean halted,
        long revision,
        boolean unsettled,
        List<String> missingTopics,
        List<SourcePartition> partitions) {}
