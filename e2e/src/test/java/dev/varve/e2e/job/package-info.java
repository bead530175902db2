/**
 * A job's life in the queue: its counts, and how it waits, fails and is cancelled.
 */
package dev.varve.e2e.job;
