package dev.varve.mapping.reading;

import org.jspecify.annotations.Nullable;

/**
 * What one row of a {@link ReadingImport} gives a key of its entity from one time to another.
 *
 * @param firstObserved see {@link JoinedVersions#firstObserved}
 * @param values as staging stores them; null if the row is rejected, so that it neither changes the key nor deletes it
 */
@SuppressWarnings("ArrayRecordComponent") // never compared as a whole, and copies would cost
public record KeySpan(InputKey root, long from, long to, long firstObserved, byte @Nullable [] values) {}
