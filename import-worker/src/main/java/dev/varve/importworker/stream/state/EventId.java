package dev.varve.importworker.stream.state;

/**
 * Where an event lies in its import's topics, which tells it from all others. A replayed event has an id of its own.
 *
 * @param partitionId the id of a {@link SourcePartition}, which SQL calls {@code lane}
 */
public record EventId(int partitionId, long offset) {}
