/**
 * What staging holds: observations, and the batches, file jobs and truncations that they belong to. The import worker
 * writes these, and the fold reads them. Start at {@link dev.varve.fold.observation.Observation}.
 */
package dev.varve.fold.observation;
