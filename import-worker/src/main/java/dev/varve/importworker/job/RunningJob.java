package dev.varve.importworker.job;

import com.google.common.util.concurrent.RateLimiter;
import dev.varve.importworker.staging.OpenJobStore;
import dev.varve.importworker.staging.StagingJob;
import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.protocol.message.JobReport;
import dev.varve.protocol.message.JobState;
import dev.varve.protocol.message.Order;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** A job while it runs. Each report also ends it, by an exception, if a user has cancelled it. */
public final class RunningJob implements StagingJob {
    private final Order order;
    private final Model model;
    private final Entity entity;
    private final JobReporter reporter;
    private final JobLockStore locks;
    private final RateLimiter reports = RateLimiter.create(4);
    private @Nullable String step;

    RunningJob(Order order, Model model, Entity entity, JobReporter reporter, JobLockStore locks) {
        this.order = order;
        this.model = model;
        this.entity = entity;
        this.reporter = reporter;
        this.locks = locks;
    }

    @Override
    public long id() {
        return order.job();
    }

    @Override
    public boolean dryRun() {
        return order.dryRun();
    }

    public Model model() {
        return model;
    }

    @Override
    public Entity entity() {
        return entity;
    }

    /** May be called for every batch of rows: within a step, only a few reports a second are sent. */
    public void progress(String step, @Nullable Double done, @Nullable Long read) {
        if (!step.equals(this.step) || reports.tryAcquire()) {
            this.step = step;
            report(new JobReport(id(), JobState.RUNNING, step, done, read));
        }
    }

    /** The next {@link #progress} shows the job as running again. */
    public void waitsForExpressions() {
        step = null;
        report(JobReport.of(id(), JobState.WAITING, "waiting for the expression worker"));
    }

    private void report(JobReport report) {
        if (locks.nextStep(id()) != OpenJobStore.NextStep.RUN) {
            throw new CancellationException();
        }
        reporter.send(report);
    }
}
