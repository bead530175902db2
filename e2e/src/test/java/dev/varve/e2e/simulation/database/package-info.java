/**
 * The simulation's driver with PostgreSQL and without Kafka. {@link DatabaseDriver} calls the services' own classes, SQL
 * included, one at a time, so that a seed replays the whole run.
 */
package dev.varve.e2e.simulation.database;
