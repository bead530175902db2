package dev.varve.importworker.capture.state;

import java.time.Duration;

/** A moment on the monotonic clock. */
public record Deadline(long nanos) {
    public static Deadline in(Duration time) {
        return new Deadline(System.nanoTime() + time.toNanos());
    }

    public boolean passed() {
        return System.nanoTime() - nanos >= 0;
    }
}
