package dev.varve.mapping.reading;

import org.jspecify.annotations.Nullable;

/**
 * A version of an input's key that is not deleted. Times are in microseconds.
 *
 * @param firstObserved when its key was first observed
 * @param values by the input's properties; null for those that the import doesn't read
 */
@SuppressWarnings("ArrayRecordComponent") // never compared as a whole, and copies would cost
public record InputVersion(
        String key,
        long from,
        long to,
        long firstObserved,
        @Nullable String[] values) {}
