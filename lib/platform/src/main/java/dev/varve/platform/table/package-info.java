/**
 * Entity tables in PostgreSQL's SQL: names, types, indexes, views and the statements of a migration. The model
 * service shows them in plans, and the load service runs them. Both first read what users have built on the tables. Start at {@link
 * dev.varve.platform.table.MigrationSql}; the columns themselves are listed in {@link dev.varve.fold.schema.TableSchema}.
 */
package dev.varve.platform.table;
