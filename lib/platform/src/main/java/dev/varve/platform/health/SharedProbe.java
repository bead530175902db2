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
 * Asks a server a question on behalf of health checks and metrics, with a time limit. Anyone can call those, so
 * concurrent callers share one running question: neither many callers nor a hung server cost more than one thread and
 * one connection.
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
