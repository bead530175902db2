package dev.varve.importworker.reading;

import com.google.common.base.Stopwatch;
import dev.varve.importworker.staging.StagingDatabase;
import dev.varve.importworker.stream.state.StreamFailures;
import dev.varve.importworker.stream.state.StreamTable;
import dev.varve.model.error.Refusal;
import dev.varve.platform.failure.Failures;
import dev.varve.platform.job.JobLogScope;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Runs one reading import's catch-ups, one at a time. It decides whether a failure stops the import, and stores what it waits for. */
final class ReadingRunner {
    private static final Logger LOG = Logger.getLogger(ReadingRunner.class);
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(2);

    /** A catch-up holds up applies of its inputs, so it waits for the expression worker only about half a minute at a time. */
    private static final int MOST_UNANSWERED = 15;

    private static final String NO_EXPRESSION_WORKER = "waiting for the expression worker";

    /** Bounds the memory and the connections that catch-ups take. */
    private static final Semaphore RUNNING = new Semaphore(4, true);

    private final StreamFailures failures = new StreamFailures();
    private final UpstreamWait upstream = new UpstreamWait();
    private @Nullable Future<?> running;

    /** The watcher of jobs must never block, so it only sets this, and the next {@link #start} stores it. */
    private volatile @Nullable String lockWait;

    private @Nullable String shownLockWait;

    /** Starts the catch-up on a thread, unless an earlier one still runs. */
    void start(CatchUp catchUp, ExecutorService threads) {
        String wait = lockWait;
        if (running == null || running.isDone()) {
            running = threads.submit(() -> run(catchUp));
        } else if (!Objects.equals(wait, shownLockWait)) {
            shownLockWait = wait;
            withStream(catchUp, stream -> stream.setTrouble(wait));
        }
    }

    private @Nullable Void run(CatchUp catchUp) throws InterruptedException {
        long job = catchUp.reading().definition().streamJob();
        StagingDatabase database = catchUp.database();
        JobLogScope scope = JobLogScope.of(job);
        try {
            if (database.watcher()
                    .run(
                            job,
                            RUNNING,
                            (unused, why) -> lockWait = why,
                            () -> catchUp.run(upstream, patience(catchUp)))) {
                failures.reset();
                withStream(catchUp, stream -> stream.setTrouble(null));
            }
        } catch (InterruptedException | CancellationException e) {
            LOG.debug("the worker stops, or the import is gone", e);
        } catch (Exception | OutOfMemoryError | StackOverflowError e) {
            if (!Thread.currentThread().isInterrupted()) {
                stopOrWait(catchUp, e);
                Thread.sleep(PAUSE_AFTER_FAILURE.toMillis());
            }
        } finally {
            scope.close();
        }
        return null;
    }

    private void stopOrWait(CatchUp catchUp, Throwable failure) {
        long job = catchUp.reading().definition().streamJob();
        if (failures.stopsFor(failure)) {
            LOG.errorf(failure, "the stream stops; `varve jobs %d` says why", job);
            String reason = "Its inputs can't be read. " + Failures.explanation(failure, "import worker");
            withStream(catchUp, stream -> stream.stopForFailure(reason));
        } else {
            LOG.warnf(failure, "the stream waits; `varve jobs %d` says why", job);
            withStream(catchUp, stream -> stream.setTrouble(StreamFailures.waitingCause(failure)));
        }
    }

    /** Counts only the calls that follow each other closely, since those belong to one request. */
    private static Runnable patience(CatchUp catchUp) {
        AtomicInteger unanswered = new AtomicInteger();
        Stopwatch sinceLast = Stopwatch.createStarted();
        return () -> {
            if (sinceLast.elapsed().compareTo(PAUSE_AFTER_FAILURE.multipliedBy(2)) > 0) {
                unanswered.set(0);
            }
            sinceLast.reset().start();
            if (unanswered.incrementAndGet() > MOST_UNANSWERED) {
                throw new Refusal(NO_EXPRESSION_WORKER);
            }
            withStream(catchUp, stream -> stream.setTrouble(NO_EXPRESSION_WORKER));
        };
    }

    private static void withStream(CatchUp catchUp, Consumer<StreamTable> change) {
        catchUp.database()
                .jdbi()
                .useHandle(handle ->
                        change.accept(StreamTable.of(handle, catchUp.reading().id())));
    }
}
