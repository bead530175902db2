/**
 * Entity tables in PostgreSQL's SQL: names, types, indexes, views and the statements of a migration. It only builds
 * text. The model service shows it in plans, and the load service runs it. Start at {@link
 * dev.varve.platform.table.MigrationSql}; the columns themselves are listed in {@link dev.varve.fold.schema.TableSchema}.
 */
package dev.varve.platform.table;
