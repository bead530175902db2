/**
 * What an import from topics remembers between batches, and the parts that all its features share. Each feature keeps
 * its own tables in its own package, and reaches them through a {@link dev.varve.importworker.stream.state.StateStore}.
 *
 * <p>Start with {@code StateStore}, then read {@code RowHistories}, the rule for a value that an event leaves out.
 * {@code StreamTable} changes whether a stream runs, and its revision.
 */
package dev.varve.importworker.stream.state;
