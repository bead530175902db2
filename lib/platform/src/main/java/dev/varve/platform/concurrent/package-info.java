/**
 * Runs work on other threads.
 *
 * <p>{@link KeyedExecutor} runs jobs and loads, in order for each entity. {@link ReadAhead} overlaps producing items
 * with using them. {@link VitalThreads} makes the death of a service's own thread fail its liveness check.
 */
package dev.varve.platform.concurrent;
