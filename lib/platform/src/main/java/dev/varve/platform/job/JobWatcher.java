package dev.varve.platform.job;

import static java.util.stream.Collectors.toSet;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.varve.platform.concurrent.VitalThreads;
import dev.varve.platform.failure.FailureKind;
import dev.varve.platform.failure.Failures;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.jboss.logging.Logger;
import org.jboss.logging.Logger.Level;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;

/**
 * Watches a service's running jobs, and every connection that they open, from a thread and a connection of its own.
 *
 * <ul>
 *   <li>It tells whose lock a job waits for.
 *   <li>It stops a job that was cancelled, by ending its sessions and interrupting its thread.
 *   <li>It makes a job <em>step aside</em> if it waits for a lock while others wait for its permit or its locks. The job
 *       is rolled back, waits with no permit, connection or rows in memory until that lock is let go, and starts again.
 * </ul>
 */
public final class JobWatcher implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(JobWatcher.class);

    static final Duration LOOK_EVERY = Duration.ofMillis(200);

    private final Jdbi database;
    private final Thread thread;
    private final Set<WatchedWork> running = ConcurrentHashMap.newKeySet();

    /** Is called on the watcher's thread, and must not block. */
    @FunctionalInterface
    public interface Listener {
        /** {@code why} names the lock's holder, and is null when the job waits for no lock. */
        void waits(long job, @Nullable String why);
    }

    public JobWatcher(Jdbi database) {
        this.database = database;
        this.thread = new ThreadFactoryBuilder()
                .setNameFormat("job-watcher")
                .setDaemon(true)
                .build()
                .newThread(VitalThreads.watched("the watcher of jobs", this::watch));
    }

    public void start() {
        thread.start();
    }

    /**
     * Runs work that may be rolled back and run again, with one of the permits. Work without permits steps aside
     * whenever it waits for a lock, since nothing else bounds the connections that it takes.
     *
     * @param job 0 if the work finds it out, and calls {@link #worksFor}
     * @throws CancellationException if the job was cancelled
     */
    public <T> T run(long job, @Nullable Semaphore permits, Listener listener, Callable<T> work) throws Exception {
        WatchedWork watched = new WatchedWork(job, permits, listener);
        WatchedWork.CURRENT.set(watched);
        running.add(watched);
        try {
            return watched.run(work);
        } catch (Exception e) {
            throw watched.end() ? new CancellationException("job " + watched.job() + " was cancelled") : e;
        } finally {
            watched.end();
            running.remove(watched);
            WatchedWork.CURRENT.remove();
        }
    }

    /** Names the job of the work that this thread runs, or none with 0. */
    public static void worksFor(long job) {
        WatchedWork work = WatchedWork.CURRENT.get();
        if (work != null) {
            work.worksFor(job);
        }
    }

    /** A wait for another service. */
    @FunctionalInterface
    public interface Wait {
        void await() throws InterruptedException;
    }

    /** Lets others have the permit of the work that this thread runs, for as long as it waits. */
    public static void withoutPermit(Wait wait) throws InterruptedException {
        WatchedWork work = WatchedWork.CURRENT.get();
        if (work != null) {
            work.releasePermit();
        }
        wait.await();
        if (work != null) {
            work.acquirePermit();
        }
    }

    /** Makes a step part of the work that this thread runs, whichever thread takes that step. */
    public static <T> Supplier<T> including(Supplier<T> step) {
        WatchedWork work = WatchedWork.CURRENT.get();
        return () -> {
            WatchedWork before = WatchedWork.CURRENT.get();
            WatchedWork.CURRENT.set(work);
            try {
                return step.get();
            } finally {
                WatchedWork.CURRENT.set(before);
            }
        };
    }

    private void watch() throws InterruptedException {
        while (true) {
            // It keeps its connection, since the pool is busiest when jobs are blocked.
            try (Handle connection = database.open()) {
                connection.execute("SELECT pg_advisory_unlock_all()");
                LockTable locks = new LockTable(connection);
                while (true) {
                    Thread.sleep(LOOK_EVERY.toMillis());
                    look(connection, locks);
                }
            } catch (RuntimeException | OutOfMemoryError e) {
                boolean passes = e instanceof RuntimeException failure && FailureKind.isTransient(failure);
                LOG.logf(passes ? Level.DEBUG : Level.WARN, "jobs could not be watched: %s", Failures.summary(e));
            }
            Thread.sleep(1000);
        }
    }

    private void look(Handle connection, LockTable locks) {
        // Most of a stream's loads are over sooner, and so cost no query.
        List<WatchedWork> watched = running.stream()
                .filter(work -> work.age().compareTo(LOOK_EVERY) > 0)
                .toList();
        Map<Integer, Long> jobsByPid = new HashMap<>();
        watched.forEach(work -> work.sessions().forEach(pid -> jobsByPid.put(pid, work.job())));
        locks.label(jobsByPid);
        if (watched.isEmpty()) {
            return;
        }
        for (long job : cancelled(connection, watched)) {
            watched.forEach(work -> terminate(connection, work.cancel(job)));
        }
        List<LockTable.Wait> waits = locks.waits();
        for (WatchedWork work : watched) {
            Set<Integer> sessions = work.sessions();
            work.blockedBy(
                    waits.stream()
                            .filter(wait -> sessions.contains(wait.waiter()))
                            .map(LockTable.Wait::lock)
                            .collect(toSet()),
                    waits.stream().anyMatch(wait -> sessions.contains(wait.holder())));
            if (work.aside()) {
                terminate(connection, work.sessions());
            }
            Set<String> awaited = work.awaitedLocks();
            work.waitsFor(awaited.isEmpty() ? null : locks.describe(awaited));
        }
    }

    private static List<Long> cancelled(Handle connection, List<WatchedWork> watched) {
        return connection
                .createQuery("SELECT id FROM model.cancelled_jobs WHERE id = ANY(:jobs)")
                .bindArray(
                        "jobs",
                        Long.class,
                        watched.stream().map(WatchedWork::job).toList())
                .mapTo(Long.class)
                .list();
    }

    /** Unlike a cancelled statement, this also frees the locks of a transaction whose thread is busy elsewhere. */
    private static void terminate(Handle connection, Set<Integer> sessions) {
        // After a restart of the server, another session may have the pid.
        sessions.forEach(pid -> connection.execute("""
                SELECT pg_terminate_backend(pid) FROM pg_stat_activity
                WHERE pid = ? AND application_name = current_setting('application_name')""", pid));
    }

    @Override
    public void close() {
        thread.interrupt();
    }
}
