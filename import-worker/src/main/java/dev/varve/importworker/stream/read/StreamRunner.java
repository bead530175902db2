package dev.varve.importworker.stream.read;

import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.kafka.SourceCluster;
import dev.varve.importworker.stream.pipeline.PipelineFactory;
import dev.varve.importworker.stream.state.SourcePartition;
import dev.varve.importworker.stream.state.StreamFailures;
import dev.varve.platform.failure.Failures;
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

/**
 * Runs one stream's {@link ReadLoop} on a thread while there is something to read. It decides whether a failure stops
 * the stream, and stores what the stream waits for, which {@code varve jobs} shows.
 */
final class StreamRunner implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(StreamRunner.class);
    private static final long PAUSE_AFTER_FAILURE_MILLIS = 2000;

    private final int importId;
    private final SourceCluster cluster;
    private final StreamServices services;
    private final ExecutorService threads;
    private volatile Set<Integer> partitionIds = Set.of();
    private volatile boolean sequential;
    private volatile long job;
    private @Nullable Future<?> running;
    private boolean closed;

    private final StreamFailures failures = new StreamFailures();

    // What the stream waits for. The first of these three that is set is shown. The JobWatcher must never block,
    // so it only sets lockWait, and the next assign() stores that.
    private @Nullable String clusterProblem;
    private volatile @Nullable String lockWait;
    private @Nullable String loopWait;

    /** What was last stored. It is not null at first, so that a text which an earlier worker left is cleared. */
    private @Nullable String shown = "";

    StreamRunner(int importId, SourceCluster cluster, StreamServices services, ExecutorService threads) {

        this.importId = importId;
        this.cluster = cluster;
        this.services = services;
        this.threads = threads;
    }

    void follow(StreamImport streamImport) {
        sequential = services.pipelines().isSequential(streamImport);
        job = streamImport.definition().streamJob();
    }

    /** See {@link PipelineFactory#isSequential}. */
    boolean isSequential() {
        return sequential;
    }

    synchronized boolean idle() {
        return !isRunning() && loopWait == null && shown == null;
    }

    /** The ids of the partitions that this worker is to read. */
    Set<Integer> partitionIds() {
        return partitionIds;
    }

    /** Gives the stream its partitions, and starts its loop if it has work. {@code problem} is why a topic can't be asked. */
    synchronized void assign(List<SourcePartition> partitions, boolean hasWork, @Nullable String problem) {
        partitionIds = partitions.stream().map(SourcePartition::id).collect(Collectors.toSet());
        clusterProblem = problem;
        if (!isRunning()) {
            if (hasWork && !closed) {
                running = threads.submit(this::run);
            } else {
                loopWait = null;
            }
        }
        show();
    }

    synchronized void waitsFor(@Nullable String what) {
        loopWait = what;
        show();
    }

    synchronized void batchStaged() {
        failures.reset();
        waitsFor(null);
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (running != null) {
            running.cancel(true);
        }
    }

    private boolean isRunning() {
        return running != null && !running.isDone();
    }

    private void show() {
        String detail = ObjectUtils.firstNonNull(clusterProblem, lockWait, loopWait);
        if (!Objects.equals(detail, shown) && !closed) {
            services.store().withStream(importId, stream -> stream.setTrouble(detail));
            shown = detail;
        }
    }

    /** After a failure, the {@link ClusterWatcher} starts the loop again from the stored offsets. */
    private @Nullable Void run() throws InterruptedException {
        JobLogScope scope = JobLogScope.of(job);
        try {
            // A loop that meets a lock drops its batch. Once the lock is gone, a new loop begins at the stored offsets.
            services.database().watcher().run(job, null, (unused, why) -> lockWait = why, () -> {
                try (ReadLoop loop = new ReadLoop(importId, cluster, this, services)) {
                    loop.run();
                }
                return true;
            });
        } catch (InterruptedException | CancellationException e) {
            LOG.debug("the worker stops, or the import is gone", e);
        } catch (OffsetOutOfRangeException e) {
            LOG.debug("the watcher will tell what was lost", e);
        } catch (Exception | OutOfMemoryError | StackOverflowError e) {
            if (!Thread.currentThread().isInterrupted()) {
                stopOrWait(e);
                Thread.sleep(PAUSE_AFTER_FAILURE_MILLIS);
            }
        } finally {
            scope.close();
        }
        return null;
    }

    private synchronized void stopOrWait(Throwable failure) {
        if (failures.stopsFor(failure) && !closed) {
            LOG.errorf(failure, "the stream stops; `varve jobs %d` says why", job);
            String reason = "Its events can't be staged. " + Failures.explanation(failure, "import worker");
            services.store().withStream(importId, stream -> stream.stopForFailure(reason));
            return;
        }
        String cause = StreamFailures.waitingCause(failure);
        if (!cause.equals(loopWait) && !closed) {
            LOG.warnf(failure, "the stream waits; `varve jobs %d` says why", job);
        }
        waitsFor(cause);
    }
}
