/**
 * The way into staging, where an entity's observations wait for the load service. It is the lowest package of the
 * import worker: files, streams and corrections all write through it.
 *
 * <p>Start with {@link dev.varve.importworker.staging.Staging}, which opens the transaction of a batch and hands out a
 * {@link dev.varve.importworker.staging.BatchWriter}. {@link dev.varve.importworker.staging.OutputWriter} writes
 * observations, rejects and rule errors, and drops those of erased keys.
 */
package dev.varve.importworker.staging;
