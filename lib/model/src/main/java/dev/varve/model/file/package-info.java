/**
 * Reads and writes model files, in YAML. Start at {@link Declarations}: it has {@link YamlParser} turn each file into
 * values that know their line, and {@link EntityReader}, {@link ImportReader} and {@link SourceReader} turn those into
 * the model's records. {@link ModelWriter} goes the other way.
 *
 * <p>A new key of the model file needs a line in its reader and one in the writer.
 */
package dev.varve.model.file;
