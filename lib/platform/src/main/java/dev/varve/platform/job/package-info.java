/**
 * What makes every job end: cancels, waits for locks, crashes and frozen replicas.
 *
 * <p>Start with {@link JobWatcher}, under which all jobs, loads and streams run. {@link JobEndStore} decides between a
 * job's commit and its cancel. {@link CrashGuard} fails work that keeps killing its process. {@link StaleSessionReaper}
 * frees the locks of a replica that has stopped answering.
 */
package dev.varve.platform.job;
