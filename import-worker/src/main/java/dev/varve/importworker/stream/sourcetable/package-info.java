/**
 * Several source tables in one topic, as when an external Debezium connector routes shards together. It decides which
 * table's events the import reads, and to which table a tombstone belongs.
 *
 * <p>Start with {@link dev.varve.importworker.stream.sourcetable.TableFilter}.
 */
package dev.varve.importworker.stream.sourcetable;
