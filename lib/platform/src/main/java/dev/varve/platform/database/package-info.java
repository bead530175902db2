/**
 * How every service uses PostgreSQL.
 *
 * <p>Start with {@link Databases#open}. {@link CopyWriter} and {@link CopyReader} move rows in bulk. {@link GrantStore}
 * and {@link UnknownMigrationCallback} run when a service starts.
 */
package dev.varve.platform.database;
