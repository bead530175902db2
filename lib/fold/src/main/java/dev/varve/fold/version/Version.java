package dev.varve.fold.version;

import dev.varve.fold.observation.RowLayout;
import dev.varve.fold.timeline.Statement;
import org.jspecify.annotations.Nullable;

/**
 * A key's state over a span of time, in microseconds.
 *
 * @param started the time of what started it, which is {@code from} except in a key's first version. It is
 *     always before {@code to}.
 * @param values by the slots of the {@link RowLayout}
 * @param cause the last statement of the instant that started it; null where a parent's new version or a
 *     correction did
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

    /**
     * A copy with other values. It drops its cause, which may be large, unless {@link #adoptedKey} or {@link
     * #precedesObservation} needs that.
     */
    Version withValues(@Nullable String[] other) {
        boolean needed = cause != null && (cause.adopted() || precedesObservation());
        return new Version(from, to, started, deleted, other, cause != null && needed ? cause.withoutValues() : null);
    }

    /** Whether it is a first version that a correction ends before the key was first observed, or just then. */
    boolean precedesObservation() {
        return cause != null && cause.time() > started;
    }

    /** The surrogate key that it had in an adopted table, or 0. */
    long adoptedKey() {
        return cause != null && cause.adopted() && cause.observation() != null
                ? cause.observation().offset()
                : 0;
    }
}
