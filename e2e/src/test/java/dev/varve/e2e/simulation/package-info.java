/**
 * The seeded simulation: a random script of files, events, corrections and model changes is played on Varve, and after
 * each round the tables must equal those of an independent oracle.
 *
 * <p>Start with {@link Simulation}. {@link InProcessSimulationTest} plays hundreds of seeds without a server, {@link
 * DatabaseSimulationTest} plays some on PostgreSQL, and {@link ServerSimulationTest} plays one through Kafka too. They differ
 * only in their driver.
 */
package dev.varve.e2e.simulation;
