/**
 * Runs Debezium's embedded engine, and reads its records. It knows no particular database. Start at {@link
 * EmbeddedEngine}.
 */
package dev.varve.importworker.capture.engine;
