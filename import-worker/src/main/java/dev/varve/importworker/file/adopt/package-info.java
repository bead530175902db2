/**
 * {@code varve adopt}: takes over another tool's history table, such as a dbt snapshot, so that each of its rows stays a
 * version. Start with {@link Adoption}.
 */
package dev.varve.importworker.file.adopt;
