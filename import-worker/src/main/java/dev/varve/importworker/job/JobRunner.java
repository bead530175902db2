package dev.varve.importworker.job;

import dev.varve.importworker.model.CurrentModel;
import dev.varve.importworker.staging.OpenJobStore;
import dev.varve.importworker.staging.StagingDatabase;
import dev.varve.importworker.staging.UnloadedBatches;
import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.model.error.Refusal;
import dev.varve.platform.failure.Failures;
import dev.varve.platform.failure.Retry;
import dev.varve.platform.job.CrashGuard;
import dev.varve.platform.job.JobLogScope;
import dev.varve.platform.job.JobWatcher;
import dev.varve.platform.kafka.Bus;
import dev.varve.protocol.message.JobReport;
import dev.varve.protocol.message.JobState;
import dev.varve.protocol.message.Order;
import dev.varve.protocol.message.Task;
import io.quarkus.arc.All;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Runs one job to its end: it waits out outages, has the job's {@link TaskHandler} do the work, and reports a failure
 * or a cancel.
 */
@Singleton
class JobRunner {
    private static final Logger LOG = Logger.getLogger(JobRunner.class);

    /** How many jobs may read a source at once. This bounds the memory and the connections that they take. */
    private final Semaphore sourcePermits = new Semaphore(4, true);

    /**
     * The other jobs have permits of their own, so that they don't queue behind jobs that wait for the expression
     * worker.
     */
    private final Semaphore otherPermits = new Semaphore(2, true);

    private final List<TaskHandler<?>> handlers;
    private final CurrentModel models;
    private final JobLockStore locks;
    private final JobWatcher watcher;
    private final CrashGuard crashGuard;
    private final UnloadedBatches unloaded;
    private final Bus bus;

    JobRunner(
            @All List<TaskHandler<?>> handlers,
            CurrentModel models,
            JobLockStore locks,
            UnloadedBatches unloaded,
            StagingDatabase database,
            Bus bus) {
        this.handlers = handlers;
        this.models = models;
        this.locks = locks;
        this.watcher = database.watcher();
        this.crashGuard = database.crashGuard();
        this.unloaded = unloaded;
        this.bus = bus;
    }

    /** Ends a job that can't be run at all. */
    void fail(JobReport failure) throws Exception {
        locks.holding(failure.job(), () -> failure);
    }

    /** Throws only at a shutdown, or if even the job's failure can't be recorded. */
    void runToItsEnd(Order order) throws InterruptedException {
        String what = "job " + order.job();
        Consumer<String> onRetry = cause -> {
            var unused = bus.send(JobReport.of(order.job(), JobState.WAITING, "trying again: " + cause));
        };
        try (var unused = JobLogScope.of(order.job())) {
            try {
                Retry.whileTransient(what, () -> runWatched(order), onRetry);
            } catch (RuntimeException e) {
                Retry.untilDone(what, () -> locks.holding(order.job(), () -> failure(order, e)), onRetry);
            }
        }
    }

    private static JobReport failure(Order order, RuntimeException cause) {
        LOG.errorf(cause, "job %d failed", order.job());
        String outcome = order.task() instanceof Task.Resync ? "" : " Nothing was changed.";
        return JobReport.of(order.job(), JobState.FAILED, Failures.explanation(cause, "import worker") + outcome);
    }

    private void runWatched(Order order) throws Exception {
        Task task = order.task();
        boolean readsSource = task instanceof Task.LoadFile
                || task instanceof Task.Adopt
                || task instanceof Task.Retry
                || task instanceof Task.Respell
                || task instanceof Task.Resync
                || task instanceof Task.Reprocess;
        if (task instanceof Task.LoadFile || task instanceof Task.Adopt) {
            // How a file is read and stored depends on what earlier jobs have staged, and their loads may yet fail.
            unloaded.awaitJobs(order.entity(), order.job());
        }
        JobReporter reporter = new JobReporter(order.job(), bus);
        try {
            watcher.run(order.job(), readsSource ? sourcePermits : otherPermits, reporter, () -> {
                reporter.started();
                locks.holding(order.job(), () -> attempt(order, reporter));
                return true;
            });
        } catch (CancellationException e) {
            LOG.infof("job %d was stopped, since it is cancelled", order.job());
        }
    }

    /** Returns the report that ends the job; null if it has ended already, or its load log will end it. */
    private @Nullable JobReport attempt(Order order, JobReporter reporter) throws Exception {
        try {
            OpenJobStore.NextStep nextStep = locks.nextStep(order.job());
            if (nextStep == OpenJobStore.NextStep.CANCEL) {
                throw new CancellationException();
            }
            String done = nextStep == OpenJobStore.NextStep.RUN ? run(order, reporter) : null;
            return done == null ? null : JobReport.of(order.job(), JobState.SUCCEEDED, done);
        } catch (CancellationException e) {
            return JobReport.of(order.job(), JobState.CANCELLED, "cancelled before it changed anything");
        } catch (Refusal e) {
            return JobReport.of(order.job(), JobState.FAILED, e.getMessage());
        }
    }

    private @Nullable String run(Order order, JobReporter reporter) throws Exception {
        Model model = models.atLeast(order.modelVersion());
        Entity entity = model.entity(order.entity()).orElseThrow(() -> new Refusal("The job's entity was deleted."));
        LOG.infof("job %d starts on %s", order.job(), entity.slug());
        TaskHandler<?> handler = handlers.stream()
                .filter(candidate -> candidate.type().isInstance(order.task()))
                .findFirst()
                .orElseThrow();
        RunningJob job = new RunningJob(order, model, entity, reporter, locks);
        return crashGuard
                .run("job " + order.job(), () -> Optional.ofNullable(run(handler, order.task(), job)))
                .orElse(null);
    }

    private static <T extends Task> @Nullable String run(TaskHandler<T> handler, Task task, RunningJob job)
            throws Exception {
        return handler.run(handler.type().cast(task), job);
    }
}
