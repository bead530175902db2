/**
 * What an import that reads entities makes of their versions: {@link dev.varve.mapping.reading.VersionJoin} joins them over
 * time, and {@link dev.varve.mapping.reading.KeySpans} turns the mapped rows of one key into what is to be staged.
 */
package dev.varve.mapping.reading;
