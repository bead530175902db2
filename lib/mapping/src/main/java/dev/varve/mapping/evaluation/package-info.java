/**
 * Evaluates a batch's expressions over its columns.
 *
 * <p>Start with {@link Evaluation}, which says what to evaluate. An {@link Evaluator} does it: the services ask the
 * expression worker, in the format of {@link EvaluationWire}, and that worker runs the {@link LocalEvaluator}.
 */
package dev.varve.mapping.evaluation;
