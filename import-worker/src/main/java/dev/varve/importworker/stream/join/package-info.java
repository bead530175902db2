/**
 * Joins of topics over time. Every event of every side is kept. A change on any side marks the primary rows that it can
 * reach. Each of those is then joined afresh over its whole past, and what differs from before is staged. So the result
 * doesn't depend on which topic is read first.
 *
 * <p>Start with {@link dev.varve.importworker.stream.join.JoinIntake}. A row's events become {@code SourceRowState}s,
 * those of all sides become {@code JoinedSpan}s, and {@code JoinDifference} stages them.
 */
package dev.varve.importworker.stream.join;
