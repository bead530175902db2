/**
 * Makes a snapshot and PostgreSQL's log give the same exact value for each column type. If a value arrives wrong, start
 * at {@link PostgresTypes}.
 */
package dev.varve.importworker.capture.postgres.types;
