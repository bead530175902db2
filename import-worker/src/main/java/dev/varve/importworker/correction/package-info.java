/**
 * Changes what staging holds already, whatever source it came from: the jobs {@code correct}, {@code undo}, {@code forget}, {@code check}, {@code retry}
 * and {@code reprocess --clears}, each with a handler, and the answer to a load that has failed. Start at
 * {@link UndoHandler} for a job, and at {@link LoadFailureHandler} for failures.
 */
package dev.varve.importworker.correction;
