package dev.varve.platform.concurrent;

import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.varve.platform.failure.Retry;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadPoolExecutor;
import org.jboss.logging.Logger;

/**
 * Runs the work that messages ask for: in order for one key, and side by side for different keys. The channel hands
 * each message over and goes on to the next, so an entity whose work is blocked holds up no other, even in its
 * partition.
 *
 * <p>SmallRye's {@code throttled.ordered=key} does not keep that promise. It buffers a fixed number of records for all
 * keys together, and delivers nothing more once one blocked key has filled the buffer, as the batches of a stream soon
 * do. {@code SmallRyeLimitsTest} shows this.
 */
public final class KeyedExecutor implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(KeyedExecutor.class);

    /**
     * The priority for the shutdown observer that closes this, so that running work still has its database and outbox.
     */
    public static final int FIRST_TO_STOP = 0;

    private final ThreadPoolExecutor threads;
    private final Duration drain;
    private final Map<Object, Executor> executorsByKey = new ConcurrentHashMap<>();

    /** {@code drain} is how long a shutdown lets running work go on. */
    public KeyedExecutor(String name, Duration drain) {
        this.drain = drain;
        threads = (ThreadPoolExecutor) Executors.newCachedThreadPool(new ThreadFactoryBuilder()
                .setNameFormat(name + "-%d")
                .setDaemon(true)
                .build());
    }

    /**
     * Queues the work behind that of the same key.
     *
     * @param acknowledge runs when the work has ended, also by an exception: the sender's outbox then sends the message
     *     again later. It does not run if a shutdown cuts the work short, so that Kafka delivers the message again.
     */
    public void submit(Object key, Retry.Work work, Runnable acknowledge) {
        if (!threads.isShutdown()) {
            executorsByKey
                    .computeIfAbsent(key, unused -> MoreExecutors.newSequentialExecutor(threads))
                    .execute(VitalThreads.watched("a worker thread", () -> run(work, acknowledge)));
        }
    }

    private void run(Retry.Work work, Runnable acknowledge) throws InterruptedException {
        if (threads.isShutdown()) {
            return;
        }
        try {
            work.run();
        } catch (InterruptedException e) {
            throw e;
        } catch (Exception e) {
            LOG.error("work failed", e);
        }
        acknowledge.run();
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
