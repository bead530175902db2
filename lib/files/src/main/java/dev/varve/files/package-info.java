/**
 * Turns the bytes of a file into source rows, as {@code dev.varve.events} does for Kafka's records. Start with {@link
 * dev.varve.files.format.SourceFile}.
 *
 * <ol>
 *   <li>{@code format} reads the bytes as a table, whose types are in {@code content}.
 *   <li>{@code layout} finds its header, and skips titles, totals and notes.
 *   <li>{@code column} reads its cells as typed values, in one of the spellings of {@code form}.
 * </ol>
 */
package dev.varve.files;
