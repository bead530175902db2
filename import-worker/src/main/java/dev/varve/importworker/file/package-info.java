/**
 * File imports, from an upload to a staged batch. Start with {@link FileImportRun}, which takes a file through these
 * packages:
 *
 * <ol>
 *   <li>{@code format} reads the bytes as a table (whose types are in {@code content}), and {@code layout} skips its
 *       titles and footers.
 *   <li>{@code column} reads the cells as typed values, in one of the spellings of {@code form}.
 *   <li>{@code mapped} holds the mapped rows on disk.
 *   <li>{@code shape} joins files before the mapping, and deduplicates or aggregates after it.
 *   <li>{@code export} stages the rows, or only their difference from the export before.
 * </ol>
 *
 * <p>{@code adopt} and {@code describe} use the same parts for {@code varve adopt} and {@code varve init}.
 */
package dev.varve.importworker.file;
