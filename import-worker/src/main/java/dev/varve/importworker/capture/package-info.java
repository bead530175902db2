/**
 * Captures databases: writes each imported table's rows and changes to a topic, which the stream package reads like any
 * other. Start at {@link CaptureSession}; {@link CaptureSupervisor} and {@link CaptureRunner} keep one running for each
 * source.
 *
 * <p>To capture another kind of database, write a package like {@code postgres} with a {@code SourceDatabase}, {@code
 * SourceTables}, {@code SourceValues} and {@code LogGuard}, and name it in {@link SourceDatabases}.
 */
package dev.varve.importworker.capture;
