/**
 * Loads staged batches into the entity tables, and finds out why when that fails. {@link
 * dev.varve.loadservice.load.Loader} picks the next batches and takes their locks, and {@link
 * dev.varve.loadservice.load.BatchLoad} loads them.
 */
package dev.varve.loadservice.load;
