/**
 * The expression worker: a service without state that evaluates expressions over batches of columns.
 *
 * <p>Start with {@link ExpressionRequestConsumer}. The evaluation itself is in {@code dev.varve.mapping.evaluation}.
 */
package dev.varve.expressionworker;
