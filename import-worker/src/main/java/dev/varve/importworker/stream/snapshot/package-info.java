/**
 * The snapshots that an external Debezium connector writes into a topic. A snapshot lists the rows that exist, but
 * sends no delete for those that have vanished. Under {@code snapshots: complete} the import deletes those keys;
 * otherwise it warns that they stay alive.
 *
 * <p>{@link dev.varve.importworker.stream.snapshot.SnapshotReads} notes where the reads lie, {@code TopicSnapshot}
 * tells which of them belong together, and {@code CompleteSnapshots} deletes.
 */
package dev.varve.importworker.stream.snapshot;
