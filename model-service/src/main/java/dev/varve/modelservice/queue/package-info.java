/**
 * The queue as it is stored and shown, with its jobs' uploads, steps and totals.
 *
 * <p>Start at {@link JobQueue}. {@link StoredJob} has the rules by which a job changes, and {@link JobTable} stores it.
 * {@link ShownJob} and {@link CurrentProblems} add what users see besides the stored row.
 */
package dev.varve.modelservice.queue;
