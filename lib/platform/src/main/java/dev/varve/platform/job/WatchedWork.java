package dev.varve.platform.job;

import com.google.common.base.Stopwatch;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Semaphore;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The state of one call of {@link JobWatcher#run}, which the working thread and the watcher's thread share. */
final class WatchedWork {
    private static final Logger LOG = Logger.getLogger(WatchedWork.class);

    /** The work that opens connections on this thread. */
    static final ThreadLocal<@Nullable WatchedWork> CURRENT = new ThreadLocal<>();

    private static final Duration SHORTEST_REPORTED_WAIT = Duration.ofSeconds(1);

    /** A report may get lost or be overtaken by another, so it is repeated while the wait lasts. */
    private static final Duration REPORT_EVERY = Duration.ofSeconds(3);

    private enum State {
        RUNNING,
        /** Rolled back, until the locks that it waited for are let go. */
        ASIDE,
        CANCELLED,
        ENDED
    }

    private final Thread thread = Thread.currentThread();
    private final @Nullable Semaphore permits;
    private final JobWatcher.Listener listener;
    private final Set<Integer> sessions = new HashSet<>();
    private final Stopwatch age = Stopwatch.createStarted();
    private final Stopwatch sinceReport = Stopwatch.createStarted();
    private long job;
    private State state = State.RUNNING;
    private boolean attempting;
    private boolean hasPermit;
    private Instant attemptBegan = Instant.now();
    private Instant attemptBlocked = Instant.MAX;

    /** How long it stays in a lock's queue before it may step aside. */
    private Duration patience = JobWatcher.LOOK_EVERY.dividedBy(2);

    private Set<String> awaitedLocks = Set.of();
    private @Nullable Instant waitingSince;
    private boolean hasReported;
    private @Nullable String reportedWait;

    WatchedWork(long job, @Nullable Semaphore permits, JobWatcher.Listener listener) {
        this.job = job;
        this.permits = permits;
        this.listener = listener;
    }

    /** Runs the work, again each time that it has stepped aside. */
    <T> T run(Callable<T> work) throws Exception {
        while (true) {
            acquirePermit();
            try {
                setAttempting(true);
                return work.call();
            } catch (Exception e) {
                if (!hasSteppedAside()) {
                    throw e;
                }
                LOG.infof("job %d has rolled back for other work, and starts again when its lock is free", job());
            } finally {
                setAttempting(false);
                releasePermit();
            }
            awaitResumption();
        }
    }

    void acquirePermit() throws InterruptedException {
        if (permits != null) {
            permits.acquire();
            hasPermit = true;
        }
    }

    void releasePermit() {
        if (permits != null && hasPermit) {
            hasPermit = false;
            permits.release();
        }
    }

    /** Returns whether the work was cancelled. The watcher leaves its thread alone from here on. */
    synchronized boolean end() {
        boolean cancelled = state == State.CANCELLED;
        if (cancelled) {
            Thread.interrupted();
        } else if (reportedWait != null) {
            listener.waits(job, null);
        }
        state = State.ENDED;
        return cancelled;
    }

    synchronized long job() {
        return job;
    }

    synchronized void worksFor(long id) {
        job = id;
    }

    synchronized Duration age() {
        return age.elapsed();
    }

    synchronized Set<Integer> sessions() {
        return Set.copyOf(sessions);
    }

    /** Registers a new session. False if the work has been stopped, and so must not use it. */
    synchronized boolean opened(int pid) {
        if (stopped()) {
            return false;
        }
        sessions.add(pid);
        return true;
    }

    /** Unregisters a session. False if the watcher may be terminating it, so that it must not go back to the pool. */
    synchronized boolean closed(int pid) {
        sessions.remove(pid);
        return !stopped();
    }

    /** Interrupts the work if it serves that job, and returns the sessions that the caller must then terminate. */
    synchronized Set<Integer> cancel(long cancelledJob) {
        if (job != cancelledJob || state == State.ENDED) {
            return Set.of();
        }
        if (state != State.CANCELLED) {
            state = State.CANCELLED;
            thread.interrupt();
        }
        return sessions();
    }

    synchronized boolean hasSteppedAside() {
        return state == State.ASIDE;
    }

    /** The locks that it waits for. While it stands aside, these are the ones for which it did so. */
    synchronized Set<String> awaitedLocks() {
        return awaitedLocks;
    }

    /**
     * Notes the locks that its sessions wait for, if any, and decides whether it steps aside.
     *
     * @param blocksOthers whether another session waits for a lock that this work holds
     */
    synchronized void blockedBy(Set<String> locks, boolean blocksOthers) {
        if (state != State.RUNNING) {
            return;
        }
        awaitedLocks = locks;
        Instant now = Instant.now();
        if (locks.isEmpty()) {
            attemptBlocked = Instant.MAX;
        } else if (attemptBlocked.isAfter(now)) {
            attemptBlocked = now;
        } else if (attempting && shouldStepAside(Duration.between(attemptBlocked, now), blocksOthers)) {
            state = State.ASIDE;
            // Otherwise work could starve on a busy lock, by always leaving its queue too early.
            patience = patience.multipliedBy(2);
        }
    }

    /**
     * Reports the wait to the listener, or resumes work that has stepped aside once the wait is over.
     *
     * @param lock describes the awaited lock and its holder; null if there is none
     */
    synchronized void reportWait(@Nullable String lock) {
        if (state == State.CANCELLED || state == State.ENDED) {
            return;
        }
        Instant now = Instant.now();
        if (lock == null) {
            waitingSince = null;
            if (state == State.ASIDE && !attempting) {
                state = State.RUNNING;
                notifyAll();
            }
            // Report once even without an earlier wait: a replica that died may have left the job as waiting.
            if (reportedWait != null || (!hasReported && age().compareTo(SHORTEST_REPORTED_WAIT) > 0)) {
                report(null);
            }
            return;
        }
        Instant since = Objects.requireNonNullElse(waitingSince, now);
        waitingSince = since;
        String wait = "waiting since " + since.truncatedTo(ChronoUnit.SECONDS) + " for " + lock;
        if (now.isAfter(since.plus(SHORTEST_REPORTED_WAIT))
                && (!wait.equals(reportedWait) || sinceReport.elapsed().compareTo(REPORT_EVERY) > 0)) {
            report(wait);
        }
    }

    private boolean shouldStepAside(Duration waited, boolean blocksOthers) {
        if (waited.compareTo(patience) < 0) {
            return false;
        }
        // Stepping aside throws the work so far away, so it first waits a tenth as long as that work took.
        Duration worth = Duration.between(attemptBegan, attemptBlocked).dividedBy(10);
        return permits == null || ((blocksOthers || permits.hasQueuedThreads()) && waited.compareTo(worth) > 0);
    }

    private void report(@Nullable String wait) {
        if (job != 0) {
            reportedWait = wait;
            hasReported = true;
            sinceReport.reset().start();
            listener.waits(job, wait);
        }
    }

    private boolean stopped() {
        return state == State.ASIDE || state == State.CANCELLED;
    }

    private synchronized void setAttempting(boolean begins) {
        attempting = begins;
        attemptBegan = Instant.now();
        attemptBlocked = Instant.MAX;
    }

    private synchronized void awaitResumption() throws InterruptedException {
        while (state == State.ASIDE) {
            wait();
        }
    }
}
