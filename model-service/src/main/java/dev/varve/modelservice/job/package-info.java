/**
 * A job's life, from the request to its end.
 *
 * <p>{@link FileJobs} and {@link CorrectionJobs} check a request and queue its job. {@link ReportConsumer} receives
 * what the other services say of it, and {@link JobCancellation} cancels it. Both change it through {@link JobUpdater}.
 */
package dev.varve.modelservice.job;
