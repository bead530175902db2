package dev.varve.modelservice.queue;

import com.google.common.collect.Comparators;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/**
 * Lets a request wait for the queue to change. A commit of this replica wakes it at once; those of other replicas are
 * found by polling.
 */
@Singleton
public class QueueActivity {
    /** The longest that one request waits, whatever it asks for. */
    private static final Duration LONGEST = Duration.ofSeconds(30);

    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private long commits;

    @FunctionalInterface
    public interface Reading<T> {
        T get() throws InterruptedException;
    }

    /** Wakes all waiting requests, so that they read again. */
    public synchronized void committed() {
        commits++;
        notifyAll();
    }

    /**
     * Reads until the state is the awaited one, and returns it. When the time is up, it returns the last state read.
     */
    public <T> T await(Duration patience, Reading<T> read, Predicate<T> awaited) throws InterruptedException {
        long end = deadline(patience);
        while (true) {
            long seen = commits();
            T state = read.get();
            if (awaited.test(state) || !pause(seen, end)) {
                return state;
            }
        }
    }

    private static long deadline(Duration patience) {
        return System.nanoTime()
                + Comparators.min(Comparators.max(patience, Duration.ZERO), LONGEST)
                        .toNanos();
    }

    private synchronized long commits() {
        return commits;
    }

    private synchronized boolean pause(long seen, long end) throws InterruptedException {
        long now = System.nanoTime();
        long wake = now + Math.min(POLL_NANOS, end - now);
        while (commits == seen && wake - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, wake - System.nanoTime());
        }
        return end - now > 0;
    }
}
