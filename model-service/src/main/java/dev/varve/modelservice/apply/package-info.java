/**
 * Changes of the model: plan, apply and delete.
 *
 * <p>Start at {@link ModelApplier}, which plans and checks a change. {@link VersionProposer} sends it to the load
 * service as a proposed version, and {@link MigrationOutcomes} makes that the current one when its migration has
 * committed.
 */
package dev.varve.modelservice.apply;
