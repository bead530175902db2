package dev.varve.importworker.job;

import dev.varve.importworker.model.CurrentModel;
import dev.varve.importworker.model.ModelServiceStore;
import dev.varve.importworker.staging.OpenJobStore;
import dev.varve.importworker.staging.StagingDatabase;
import dev.varve.importworker.staging.UnloadedBatches;
import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.model.error.Refusal;
import dev.varve.platform.concurrent.KeyedExecutor;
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
import dev.varve.protocol.message.Topic;
import io.quarkus.arc.All;
import io.quarkus.runtime.ShutdownEvent;
import io.smallrye.reactive.messaging.annotations.Blocking;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.eclipse.microprofile.reactive.messaging.Message;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Takes jobs from the queue and runs them, an entity's in their order. */
@Singleton
class OrderConsumer {
    private static final Logger LOG = Logger.getLogger(OrderConsumer.class);

    /** Bounds the memory and the connections that jobs take. */
    private final Semaphore reading = new Semaphore(4, true);

    /** For jobs that read no source, and so needn't queue behind those that wait for the expression worker. */
    private final Semaphore others = new Semaphore(2, true);

    private final KeyedExecutor lanes;
    private final List<TaskHandler<?>> handlers;
    private final CurrentModel models;
    private final ModelServiceStore views;
    private final JobLockStore locks;
    private final JobWatcher watcher;
    private final CrashGuard crashGuard;
    private final UnloadedBatches unloaded;
    private final Bus bus;

    OrderConsumer(
            @All List<TaskHandler<?>> handlers,
            CurrentModel models,
            ModelServiceStore views,
            JobLockStore locks,
            UnloadedBatches unloaded,
            StagingDatabase database,
            Bus bus,
            @ConfigProperty(name = "varve.drain") Duration drain) {
        this.lanes = new KeyedExecutor("import-job", drain);
        this.handlers = handlers;
        this.models = models;
        this.views = views;
        this.locks = locks;
        this.watcher = database.watcher();
        this.crashGuard = database.crashGuard();
        this.unloaded = unloaded;
        this.bus = bus;
    }

    @Incoming("orders")
    @Blocking
    CompletionStage<Void> take(Message<String> message) throws InterruptedException {
        Order order = views.message(
                        Topic.JOBS,
                        message.getPayload(),
                        Order.class,
                        failure -> locks.holding(failure.job(), () -> failure))
                .orElse(null);
        if (order == null) {
            return message.ack();
        }
        var unused =
                lanes.submit(order.entity(), () -> runToItsEnd(order)).whenComplete((done, failure) -> message.ack());
        return CompletableFuture.completedFuture(null);
    }

    void stop(@Observes @Priority(KeyedExecutor.FIRST_TO_STOP) ShutdownEvent event) {
        lanes.close();
    }

    private void runToItsEnd(Order order) throws InterruptedException {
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
        return JobReport.of(
                order.job(), JobState.FAILED, Failures.explanation(cause, "import worker") + " Nothing was changed.");
    }

    private void runWatched(Order order) throws Exception {
        Task task = order.task();
        boolean reads = task instanceof Task.LoadFile
                || task instanceof Task.Adopt
                || task instanceof Task.Retry
                || task instanceof Task.Respell
                || task instanceof Task.Reprocess;
        if (task instanceof Task.LoadFile || task instanceof Task.Adopt) {
            // A file is read, judged and stored by what earlier jobs have staged, and those may yet fail.
            unloaded.awaitJobs(order.entity(), order.job());
        }
        JobReporter reporter = new JobReporter(order.job(), bus);
        try {
            watcher.run(order.job(), reads ? reading : others, reporter, () -> {
                reporter.started();
                locks.holding(order.job(), () -> attempt(order, reporter));
                return true;
            });
        } catch (CancellationException e) {
            LOG.infof("job %d was stopped, since it is cancelled", order.job());
        }
    }

    /** The report that ends the job, unless a load log will. */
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
