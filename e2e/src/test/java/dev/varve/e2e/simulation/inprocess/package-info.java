/**
 * The simulation's driver without Kafka and PostgreSQL. {@link InProcessDriver} runs the product's own planner, readers,
 * mapper and fold; the classes named {@code Memory*} stand in for what the product keeps in SQL.
 */
package dev.varve.e2e.simulation.inprocess;
