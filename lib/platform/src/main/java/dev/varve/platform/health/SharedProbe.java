package dev.varve.platform.health;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Asks a server on behalf of callers who need no token and can't wait. They share the question that is under way, so
 * neither many callers nor a server that hangs take more than one thread and one connection.
 */
public final class SharedProbe<T> {
    private static final ExecutorService THREADS = Executors.newCachedThreadPool(
            new ThreadFactoryBuilder().setNameFormat("probe-%d").setDaemon(true).build());

    private final Duration patience;
    private final Callable<T> question;
    private @Nullable Future<T> running;

    public SharedProbe(Duration patience, Callable<T> question) {
        this.patience = patience;
        this.question = question;
    }

    public T ask() throws ExecutionException, InterruptedException, TimeoutException {
        return running().get(patience.toNanos(), TimeUnit.NANOSECONDS);
    }

    private synchronized Future<T> running() {
        if (running == null || running.isDone()) {
            running = THREADS.submit(question);
        }
        return running;
    }
}
