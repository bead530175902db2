package dev.varve.fold.version;

import dev.varve.fold.observation.RowLayout;
import dev.varve.fold.timeline.Statement;
import org.jspecify.annotations.Nullable;

/**
 * A key's state over a span of time, in microseconds.
 *
 * @param started the time of what started it, which is {@code from} except in a key's first version
 * @param values by the slots of the {@link RowLayout}
 * @param cause the last statement of the instant that started it; null where a parent's new version did
 */
@SuppressWarnings("ArrayRecordComponent") // never compared as a whole, and copies would cost
public record Version(
        long from,
        long to,
        long started,
        boolean deleted,
        @Nullable String[] values,
        @Nullable Statement cause) {

    Version until(long end) {
        return new Version(from, end, started, deleted, values, cause);
    }

    /** A copy with other values. It drops its cause, which may be large, unless {@link #adoptedKey} needs that. */
    Version withValues(@Nullable String[] other) {
        return new Version(
                from, to, started, deleted, other, cause != null && cause.adopted() ? cause.withoutValues() : null);
    }

    /** The surrogate key that it had in an adopted table, or 0. */
    long adoptedKey() {
        return cause != null && cause.adopted() && cause.observation() != null
                ? cause.observation().offset()
                : 0;
    }
}
