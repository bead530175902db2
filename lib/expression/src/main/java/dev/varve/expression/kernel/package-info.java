/**
 * Evaluation. A {@link Kernel} computes one step of an expression for a batch of rows; start there. The other classes
 * are the operations on single numbers, texts and timestamps, which give the results that Python and pandas give.
 */
package dev.varve.expression.kernel;
