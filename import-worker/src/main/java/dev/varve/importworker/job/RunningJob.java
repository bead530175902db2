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

    /**
     * Shows the step that the job is at. It may be called for every batch of rows, since within a step only a few
     * reports a second are sent.
     *
     * @param done the share of the step that is done, from 0 to 1
     * @param read the number of rows read so far
     */
    public void progress(String step, @Nullable Double done, @Nullable Long read) {
        if (!step.equals(this.step) || reports.tryAcquire()) {
            this.step = step;
            report(new JobReport(id(), JobState.RUNNING, step, done, read));
        }
    }

    /** Shows the job as waiting, until the next {@link #progress}. */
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
