package dev.varve.platform.job;

import static java.util.stream.Collectors.toSet;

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
    static final Duration LOOK_EVERY = Duration.ofMillis(200);

    private final Thread thread;
    private final Set<WatchedWork> running = ConcurrentHashMap.newKeySet();

    /** Is told what a job waits for. It is called on the watcher's thread, and must not block. */
    @FunctionalInterface
    public interface Listener {
        /** {@code why} names the lock's holder, and is null when the job waits for no lock. */
        void waits(long job, @Nullable String why);
    }

    public JobWatcher(Jdbi database) {
        thread = PollingConnection.newThread(database, "the watcher of jobs", LOOK_EVERY, connection -> {
            LockTable locks = LockTable.on(connection);
            return () -> look(connection, locks);
        });
    }

    public void start() {
        thread.start();
    }

    /**
     * Runs the work on this thread. Each time that it steps aside, it is run again from the start, so it must be safe
     * to repeat.
     *
     * @param job 0 if the work learns its job only later, and then calls {@link #worksFor}
     * @param permits bounds how much such work runs at once. With null, nothing bounds its connections, so the work
     * steps aside whenever it waits for a lock.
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

    /** Says which job the work on this thread now serves; 0 for none. */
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

    /** Releases the permit of the work on this thread for the length of the wait, and then takes it again. */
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

    /** Wraps a step that another thread will run, so that its connections count as those of the work on this thread. */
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

    private void look(Handle connection, LockTable locks) {
        // Young work is left out, so that the short loads of a stream cost no query.
        List<WatchedWork> watched = running.stream()
                .filter(work -> work.age().compareTo(LOOK_EVERY) > 0)
                .toList();
        Map<Integer, Long> jobsByPid = new HashMap<>();
        watched.forEach(work -> work.sessions().forEach(pid -> jobsByPid.put(pid, work.job())));
        locks.label(jobsByPid);
        if (watched.isEmpty()) {
            return;
        }
        for (long job : JobEndStore.cancelled(
                connection, watched.stream().map(WatchedWork::job).toList())) {
            watched.forEach(work -> SessionTable.terminate(connection, work.cancel(job)));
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
            if (work.hasSteppedAside()) {
                SessionTable.terminate(connection, work.sessions());
            }
            Set<String> awaited = work.awaitedLocks();
            work.reportWait(awaited.isEmpty() ? null : locks.describe(awaited));
        }
    }

    @Override
    public void close() {
        thread.interrupt();
    }
}
