/**
 * Staging as the other services see it. {@link dev.varve.platform.staging.StagingViewStore} reads an entity's
 * observations as of one batch. {@link dev.varve.platform.staging.LoadFailure} is how the load service tells an import
 * worker that a batch can't be loaded.
 */
package dev.varve.platform.staging;
