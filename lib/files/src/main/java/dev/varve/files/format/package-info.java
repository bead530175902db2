/**
 * Reads uploads as tables, with one class for each format. Start with {@link SourceFile}.
 *
 * <p>To add a format, write a class like {@link JsonLinesFormat} with a method that fits {@link FileFormat}, and add it to
 * {@code SourceFile.FORMATS}.
 */
package dev.varve.files.format;
