/**
 * Single values of events. {@link CellReader} turns a JSON node and its schema into a {@link Cell}, which is a text and
 * what kind of text it is. {@link Cell#as} converts that to a property's type. {@link LogicalType} lists every type
 * that a schema can name, and is the one file to change for a new one.
 */
package dev.varve.events.cell;
