/**
 * Computes a load's result as data. To <em>refold</em> a key is to fold its observations again and compare the rows
 * with the stored ones, which gives {@link dev.varve.fold.refold.RowChange}s. Storage lies behind {@link
 * dev.varve.fold.refold.LoadTarget}. Start at {@link dev.varve.fold.refold.CascadingRefold}.
 */
package dev.varve.fold.refold;
