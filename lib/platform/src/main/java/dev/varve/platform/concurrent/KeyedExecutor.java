package dev.varve.platform.concurrent;

import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.varve.platform.failure.Retry;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadPoolExecutor;
import org.jboss.logging.Logger;

/** Runs work off the Kafka poll thread: in order for one key, and side by side for different keys. */
public final class KeyedExecutor implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(KeyedExecutor.class);

    /** The priority of a shutdown observer that drains, while all that the work needs is still up. */
    public static final int FIRST_TO_STOP = 0;

    private final ThreadPoolExecutor threads;
    private final Duration drain;
    private final Map<Object, Executor> lanes = new ConcurrentHashMap<>();

    /** {@code drain} is how long a shutdown lets running work go on. */
    public KeyedExecutor(String name, Duration drain) {
        this.drain = drain;
        threads = (ThreadPoolExecutor) Executors.newCachedThreadPool(new ThreadFactoryBuilder()
                .setNameFormat(name + "-%d")
                .setDaemon(true)
                .build());
    }

    /**
     * Completes when the work is done. Work that a shutdown cuts short never completes, so its message stays
     * unacknowledged and comes again.
     */
    public CompletableFuture<Void> submit(Object key, Retry.Work work) {
        CompletableFuture<Void> done = new CompletableFuture<>();
        if (!threads.isShutdown()) {
            lanes.computeIfAbsent(key, unused -> MoreExecutors.newSequentialExecutor(threads))
                    .execute(VitalThreads.watched("a worker thread", () -> run(work, done)));
        }
        return done;
    }

    private void run(Retry.Work work, CompletableFuture<Void> done) {
        try {
            if (!threads.isShutdown()) {
                work.run();
                done.complete(null);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (Exception e) {
            LOG.error("work failed", e);
            done.completeExceptionally(e);
        }
    }

    /** Starts no more work, and interrupts what is still running after the drain. */
    @Override
    public void close() {
        threads.shutdown();
        if (threads.getActiveCount() > 0) {
            LOG.infof("stopping: running work has %d s to end", drain.toSeconds());
        }
        var unused = Uninterruptibles.awaitTerminationUninterruptibly(threads, drain);
        threads.shutdownNow();
        MoreExecutors.shutdownAndAwaitTermination(threads, Duration.ofSeconds(5));
    }
}
