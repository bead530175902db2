/**
 * What becomes of mapped rows: observations, rejects and rule errors. Files, streams and joins all decide that here.
 *
 * <p>Start with {@link dev.varve.mapping.outcome.RowOutcome}, which says whether one row is staged, left out or fatal.
 * {@link dev.varve.mapping.outcome.StagedOutput} collects what a batch of outcomes adds to staging, and drops what
 * belongs to {@link dev.varve.mapping.outcome.ErasedKeys}.
 */
package dev.varve.mapping.outcome;
