/**
 * What every format reads and gives: the bytes of an upload ({@link FileContent}), and a table of {@link FileRow}s with its
 * {@link FileColumns}. Start with {@link FileRow}. Nothing here knows one format from another.
 */
package dev.varve.files.content;
