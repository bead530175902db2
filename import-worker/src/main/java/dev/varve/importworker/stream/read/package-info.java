/**
 * Runs the streams, which are the imports that read topics, and keeps their offsets and their status.
 *
 * <p>{@link StreamSupervisor} keeps a {@link ClusterWatcher} on each Kafka cluster. When that finds unread records, the
 * import's {@link StreamRunner} starts a {@link ReadLoop} on a thread. The loop hands each batch of records to
 * {@link BatchStager}, which maps it and has {@link StreamBatchWriter} commit it together with its offsets. Start at
 * {@link ReadLoop}.
 */
package dev.varve.importworker.stream.read;
