/**
 * Runs a real PostgreSQL server from binaries on the class path, for the standalone app and for tests. Start at
 * {@link EmbeddedPostgres}.
 */
package dev.varve.postgres;
