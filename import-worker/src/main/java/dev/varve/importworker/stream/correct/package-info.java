/**
 * The jobs that change what a stream has staged: {@code retry}, {@code reprocess} and {@code reprocess --respell}.
 *
 * <p>Each holds the entity's streams still, sends events through today's model into temporary tables, and then stages
 * the difference as one batch. Start at {@link EventRetry}, then {@link StreamCorrection}. {@link RefusedEventStore}
 * handles the events whose rows PostgreSQL refuses at their load.
 */
package dev.varve.importworker.stream.correct;
