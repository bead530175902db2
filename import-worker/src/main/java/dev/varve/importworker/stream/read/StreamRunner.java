package dev.varve.importworker.stream.read;

import dev.varve.fold.memory.MemoryBudget;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.kafka.SourceCluster;
import dev.varve.importworker.stream.state.SourcePartition;
import dev.varve.model.error.Refusal;
import dev.varve.platform.failure.FailureKind;
import dev.varve.platform.failure.Failures;
import dev.varve.platform.job.CrashGuard;
import dev.varve.platform.job.JobLogScope;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Runs one import on a thread of its own while there is something to read, and shows what it waits for. */
final class StreamRunner implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(StreamRunner.class);
    private static final long PAUSE_AFTER_FAILURE_MILLIS = 2000;

    /** A batch may also fail because the model or another worker changed staging under it. */
    private static final int FEWEST_ATTEMPTS = 3;

    private final int importId;
    private final SourceCluster cluster;
    private final ReadLoopFactory readings;
    private final StreamStore store;
    private final ExecutorService threads;
    private volatile Set<Integer> lanes = Set.of();
    private volatile boolean solitary;
    private volatile long job;
    private volatile @Nullable String lockWait;
    private @Nullable Future<?> running;
    private boolean closed;

    /** Since the last batch was staged, outages aside. */
    private int failures;

    private @Nullable String problem;
    private @Nullable String trouble;

    /** Not empty at first, so that what an earlier worker left is cleared. */
    private @Nullable String shown = "";

    StreamRunner(
            int importId, SourceCluster cluster, ReadLoopFactory readings, StreamStore store, ExecutorService threads) {
        this.importId = importId;
        this.cluster = cluster;
        this.readings = readings;
        this.store = store;
        this.threads = threads;
    }

    void follow(StreamImport streamImport) {
        solitary = readings.solitary(streamImport);
        job = streamImport.definition().streamJob();
    }

    boolean solitary() {
        return solitary;
    }

    synchronized boolean idle() {
        return (running == null || running.isDone()) && trouble == null && shown == null;
    }

    /** The ids of the lanes that this worker is to read. */
    Set<Integer> lanes() {
        return lanes;
    }

    /** {@code clusterProblem} is why a topic can't be asked. */
    synchronized void direct(List<SourcePartition> readable, boolean work, @Nullable String clusterProblem) {
        lanes = readable.stream().map(SourcePartition::id).collect(Collectors.toSet());
        problem = clusterProblem;
        if (running == null || running.isDone()) {
            if (work && !closed) {
                running = threads.submit(this::run);
            } else {
                trouble = null;
            }
        }
        show();
    }

    synchronized void waitsFor(@Nullable String what) {
        trouble = what;
        show();
    }

    synchronized void staged() {
        failures = 0;
        waitsFor(null);
    }

    /** Never blocks. The wait shows when the reader is next directed. */
    void waitsForLock(@Nullable String why) {
        lockWait = why;
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (running != null) {
            running.cancel(true);
        }
    }

    private void show() {
        String detail = ObjectUtils.firstNonNull(problem, lockWait, trouble);
        if (!Objects.equals(detail, shown) && !closed) {
            store.noteTrouble(importId, detail);
            shown = detail;
        }
    }

    /** After a failure the watcher starts it again, from the stored offsets. */
    private @Nullable Void run() throws InterruptedException {
        JobLogScope scope = JobLogScope.of(job);
        try {
            readings.read(job, importId, cluster, this);
        } catch (InterruptedException | CancellationException e) {
            LOG.debug("the worker stops, or the import is gone", e);
        } catch (OffsetOutOfRangeException e) {
            LOG.debug("the watcher will tell what was lost", e);
        } catch (Exception | OutOfMemoryError | StackOverflowError e) {
            if (!Thread.currentThread().isInterrupted()) {
                fail(e);
                Thread.sleep(PAUSE_AFTER_FAILURE_MILLIS);
            }
        } finally {
            scope.close();
        }
        return null;
    }

    private synchronized void fail(Throwable failure) {
        FailureKind kind = FailureKind.of(failure);
        boolean tooLarge = failure instanceof CrashGuard.KeepsCrashing || failure instanceof MemoryBudget.Exceeded;
        // Any other refusal says why the source's cluster can't be reached, such as for a secret that is missing.
        boolean outage = kind == FailureKind.OUTAGE || (failure instanceof Refusal && !tooLarge);
        boolean stops = tooLarge || (!outage && ++failures >= Math.max(kind.attempts(), FEWEST_ATTEMPTS));
        if (stops && !closed) {
            LOG.errorf(failure, "the stream stops; `varve jobs %d` says why", job);
            failures = 0;
            readings.stop(job, failure);
            return;
        }
        String cause =
                failure instanceof Refusal refusal ? refusal.getMessage() : "trying again: " + Failures.cause(failure);
        if (!cause.equals(trouble) && !closed) {
            LOG.warnf(failure, "the stream waits; `varve jobs %d` says why", job);
        }
        waitsFor(cause);
    }
}
