/**
 * Turns a key's statements into versions, and versions into table rows. {@link dev.varve.fold.version.Fold} holds the
 * rules of SCD0, SCD1, SCD2 and deletes. {@link dev.varve.fold.version.RowBuilder} adds references, surrogate keys and
 * hashes.
 */
package dev.varve.fold.version;
