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

/**
 * A job as its {@link TaskHandler} sees it. Reporting progress is also how the handler learns of a cancel: the report
 * then throws a {@link CancellationException}.
 */
public final class RunningJob implements StagingJob, WorkProgress {
    private final Order order;
    private final Model model;
    private final Entity entity;
    private final JobReporter reporter;
    private final JobLockStore locks;
    private final RateLimiter reports = RateLimiter.create(4);
    private @Nullable String step;

    public RunningJob(Order order, Model model, Entity entity, JobReporter reporter, JobLockStore locks) {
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

    /** Within a step, only a few reports a second are sent. */
    @Override
    public void progress(String step, @Nullable Double done, @Nullable Long read) {
        if (!step.equals(this.step) || reports.tryAcquire()) {
            this.step = step;
            report(new JobReport(id(), JobState.RUNNING, step, done, read));
        }
    }

    /** Shows the job as waiting, until the next {@link #progress}. */
    @Override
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
