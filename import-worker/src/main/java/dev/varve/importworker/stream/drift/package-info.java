/**
 * Schema drift: notices when a source drops or renames a column that an import reads, so that the import stops and does
 * not stage the column as unchanged. It also warns of a column that no event has ever had.
 *
 * <p>Start with {@link dev.varve.importworker.stream.drift.SchemaCheck}.
 */
package dev.varve.importworker.stream.drift;
