package dev.varve.files.column;

/**
 * The form that a load has proven for a column.
 *
 * @param subject whose form it is: {@code column NAME} or {@code property ID}
 * @param name as {@link ColumnReader#provenForm} gave it
 * @param job the load
 */
public record RememberedForm(String subject, String name, long job) {}
