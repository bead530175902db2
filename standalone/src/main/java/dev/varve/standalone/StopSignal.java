package dev.varve.standalone;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;

/** Turns SIGTERM and Ctrl-C into a request to stop, and keeps the JVM alive until this is closed. */
final class StopSignal implements AutoCloseable {
    private static final Duration LONGEST_STOP = Duration.ofSeconds(90);

    private final CompletableFuture<Void> requested = new CompletableFuture<>();
    private final CountDownLatch closed = new CountDownLatch(1);

    StopSignal() {
        Runtime.getRuntime().addShutdownHook(new Thread(this::holdExit, "stop"));
    }

    CompletableFuture<Void> requested() {
        return requested;
    }

    private void holdExit() {
        if (closed.getCount() > 0) {
            System.err.println("Stopping...");
            requested.complete(null);
            // A requested stop exits with 0. Left alone, the JVM would exit with the status of the signal.
            Runtime.getRuntime().halt(Uninterruptibles.awaitUninterruptibly(closed, LONGEST_STOP) ? 0 : 1);
        }
    }

    @Override
    public void close() {
        closed.countDown();
    }
}
