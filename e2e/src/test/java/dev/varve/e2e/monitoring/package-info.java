/**
 * What an operator sees and relies on: health checks, metrics, logs, and the pruning of old records.
 */
package dev.varve.e2e.monitoring;
