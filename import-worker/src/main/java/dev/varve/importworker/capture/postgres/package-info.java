/**
 * All that is particular to capturing PostgreSQL: its slot, its publication and its catalog. Start at {@link
 * PostgresDatabase}. Column values are converted in {@code types}.
 */
package dev.varve.importworker.capture.postgres;
