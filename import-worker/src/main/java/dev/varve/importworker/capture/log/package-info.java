/**
 * Streams a source's log to the topics. Start at {@link LogStream}. A {@link LogGuard} has all that differs between
 * databases.
 */
package dev.varve.importworker.capture.log;
