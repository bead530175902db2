/**
 * The shape of entity tables, for any database. {@link dev.varve.fold.schema.TableSchema} lists a table's columns, and
 * {@link dev.varve.fold.schema.Migration} computes the typed changes between two model versions.
 */
package dev.varve.fold.schema;
