/**
 * Reads whole tables while the log streams on. {@link SnapshotPlanner} and {@link RereadSchedule} say when, {@link
 * SnapshotRun} does it, and {@link TableSnapshot} places the rows among the log's changes.
 */
package dev.varve.importworker.capture.snapshot;
