/**
 * The Kafka client that reads users' topics: where they end, and their records at given offsets. It joins no consumer
 * group and commits no offsets, since staging keeps those. Start at {@link SourceCluster}, then {@link PartitionCursor}.
 */
package dev.varve.importworker.stream.kafka;
