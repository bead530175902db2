/**
 * File imports, from an upload to a staged batch. Start with {@link FileImportRun}, which takes a file through these
 * packages:
 *
 * <ol>
 *   <li>The library {@code dev.varve.files} reads the bytes as a table, and its cells as typed values.
 *   <li>{@code mapped} fetches the upload, and holds its mapped rows on disk.
 *   <li>{@code shape} joins files before the mapping, and deduplicates or aggregates after it.
 *   <li>{@code export} stages the rows, or only their difference from the export before.
 * </ol>
 *
 * <p>{@code adopt} and {@code describe} use the same parts for {@code varve adopt} and {@code varve init}.
 */
package dev.varve.importworker.file;
