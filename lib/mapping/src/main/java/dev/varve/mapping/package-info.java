/**
 * Maps a source's rows to an entity's: mappings, derived properties, the business key and the rules. It works on
 * batches, column by column, and needs no database and no Kafka.
 *
 * <p>Start with {@link dev.varve.mapping.Mapper}. It reads {@link dev.varve.mapping.row.SourceRows} and gives each row a
 * {@link dev.varve.mapping.outcome.RowOutcome}.
 */
package dev.varve.mapping;
