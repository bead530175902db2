/**
 * Reads and writes the entity tables in PostgreSQL, for the pure code of {@code dev.varve.fold.refold}. Start at {@link
 * dev.varve.loadservice.table.RowWriteStore}, which writes typed row changes by COPY and set-based updates.
 */
package dev.varve.loadservice.table;
