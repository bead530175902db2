package dev.varve.importworker.stream.read;

import dev.varve.importworker.stream.state.SourcePartition;
import org.jspecify.annotations.Nullable;

/**
 * Events of a partition that its import had not read, and that Kafka no longer has.
 *
 * @param description a sentence for the user that says which
 * @param resumeAt where reading goes on if the user accepts the loss; null if the partition is gone. It is a new
 *     partition, with the id 0, if the old offsets now stand for other records.
 */
record LostEvents(
        SourcePartition partition,
        String description,
        @Nullable SourcePartition resumeAt) {}
