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

    /** Shorter waits are ordinary, and not worth telling. */
    private static final Duration NOTABLE = Duration.ofSeconds(1);

    /** A report may get lost or be overtaken, so a wait is told again this often. */
    private static final Duration REMINDER = Duration.ofSeconds(3);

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
    private final Stopwatch sinceTold = Stopwatch.createStarted();
    private long job;
    private State state = State.RUNNING;
    private boolean attempting;
    private boolean hasPermit;
    private Instant attemptBegan = Instant.now();
    private Instant attemptBlocked = Instant.MAX;
    private Duration patience = JobWatcher.LOOK_EVERY.dividedBy(2);
    private Set<String> awaitedLocks = Set.of();
    private @Nullable Instant waitingSince;
    private boolean toldAnything;
    private @Nullable String told;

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
                if (!aside()) {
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
        } else if (told != null) {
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

    /** False if the work has been stopped, and must not go on with a new session. */
    synchronized boolean opened(int pid) {
        if (stopped()) {
            return false;
        }
        sessions.add(pid);
        return true;
    }

    /** False if the watcher may be ending the session, so that it must not go back to the pool. */
    synchronized boolean closed(int pid) {
        sessions.remove(pid);
        return !stopped();
    }

    /** Returns the sessions to end. */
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

    synchronized boolean aside() {
        return state == State.ASIDE;
    }

    /** The locks that it waits for. While it stands aside, these are the ones for which it did so. */
    synchronized Set<String> awaitedLocks() {
        return awaitedLocks;
    }

    /** Notes the locks that its sessions wait for, if any, and steps aside if others have waited long enough. */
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
            // So work whose lock is taken again and again stays in the lock's queue at last, and gets its turn.
            patience = patience.multipliedBy(2);
        }
    }

    /** Takes the awaited lock in words, or null once there is none. */
    synchronized void waitsFor(@Nullable String lock) {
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
            // A process that has died may have told of a wait, which work that takes a while must take back.
            if (told != null || (!toldAnything && age().compareTo(NOTABLE) > 0)) {
                tell(null);
            }
            return;
        }
        Instant since = Objects.requireNonNullElse(waitingSince, now);
        waitingSince = since;
        String wait = "waiting since " + since.truncatedTo(ChronoUnit.SECONDS) + " for " + lock;
        if (now.isAfter(since.plus(NOTABLE))
                && (!wait.equals(told) || sinceTold.elapsed().compareTo(REMINDER) > 0)) {
            tell(wait);
        }
    }

    private boolean shouldStepAside(Duration waited, boolean blocksOthers) {
        if (waited.compareTo(patience) < 0) {
            return false;
        }
        // An hour's work is not thrown away for a second's wait.
        Duration worth = Duration.between(attemptBegan, attemptBlocked).dividedBy(10);
        return permits == null || ((blocksOthers || permits.hasQueuedThreads()) && waited.compareTo(worth) > 0);
    }

    private void tell(@Nullable String wait) {
        if (job != 0) {
            told = wait;
            toldAnything = true;
            sinceTold.reset().start();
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
