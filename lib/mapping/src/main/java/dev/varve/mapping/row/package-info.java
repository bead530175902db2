/**
 * How the mapping reads a source: a batch of rows, one typed column at a time. Files and events each implement
 * {@link dev.varve.mapping.row.SourceRows}, which is the place to start.
 */
package dev.varve.mapping.row;
