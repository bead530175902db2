/**
 * Parses a record's bytes, as JSON or as Avro. Both {@link JsonReader} and {@link AvroReader} give the same result, a
 * tree of JSON nodes with its schema, so that nothing after them depends on the format.
 */
package dev.varve.events.format;
