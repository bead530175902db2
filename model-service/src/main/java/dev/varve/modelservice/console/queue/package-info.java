/** The console's pages of jobs ({@link QueuePages}), and the actions on them ({@link JobResource}). */
package dev.varve.modelservice.console.queue;
