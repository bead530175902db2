/**
 * The import worker's view of the model: its current version, and the secrets that it names.
 *
 * <p>Start with {@link dev.varve.importworker.model.CurrentModel}, which prepares staging for each new version before it
 * hands that version to jobs and streams.
 */
package dev.varve.importworker.model;
