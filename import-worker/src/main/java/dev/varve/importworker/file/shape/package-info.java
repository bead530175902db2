/**
 * Turns a file's rows into one row for each key: joins, {@code distinct}, {@code deduplicate} and {@code aggregate}. Joins
 * come before the mapping, and start at {@link JoinedFiles}. The others come after it, and start at {@link RowReducer}.
 * All of them run in temporary tables.
 */
package dev.varve.importworker.file.shape;
