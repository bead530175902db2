package dev.varve.importworker.file.column;

/**
 * The form that an earlier file had in a column.
 *
 * @param name as {@link ColumnReader#provenForm} gave it
 * @param job the load of that file
 */
record RememberedForm(String name, long job) {}
