/**
 * What a service does when work fails.
 *
 * <p>Start with {@link FailureKind}, which sorts an exception by its type and SQL state. {@link Retry} repeats work as
 * often as that kind allows. {@link Failures} puts an exception into words, for a user or for the log.
 */
package dev.varve.platform.failure;
