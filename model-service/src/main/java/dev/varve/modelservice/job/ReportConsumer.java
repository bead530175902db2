package dev.varve.modelservice.job;

import dev.varve.modelservice.apply.MigrationOutcomes;
import dev.varve.modelservice.database.ModelDatabase;
import dev.varve.modelservice.model.ModelVersions;
import dev.varve.modelservice.queue.JobTable;
import dev.varve.modelservice.queue.JobTraceStore;
import dev.varve.modelservice.queue.QueueActivity;
import dev.varve.modelservice.queue.StoredJob;
import dev.varve.modelservice.queue.TotalTable;
import dev.varve.modelservice.queue.Uploads;
import dev.varve.platform.failure.Failures;
import dev.varve.platform.failure.Retry;
import dev.varve.platform.job.JobLogScope;
import dev.varve.platform.outbox.OutboxRecord;
import dev.varve.protocol.api.Job;
import dev.varve.protocol.message.JobReport;
import dev.varve.protocol.message.JobState;
import dev.varve.protocol.message.LoadLog;
import io.smallrye.common.annotation.Blocking;
import jakarta.inject.Singleton;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.jboss.logging.Logger;

/** Keeps the queue up to date with what the other services say of its jobs. */
@Singleton
class ReportConsumer {
    private static final Logger LOG = Logger.getLogger(ReportConsumer.class);

    private final ModelDatabase database;
    private final JobTable jobs;
    private final MigrationOutcomes migrations;
    private final Uploads uploads;
    private final QueueActivity activity;
    private final JobTraceStore traces;
    private final TotalTable totals;
    private final ModelVersions models;
    private final QueueErasureStore queueTraces;

    ReportConsumer(
            ModelDatabase database,
            JobTable jobs,
            MigrationOutcomes migrations,
            Uploads uploads,
            QueueActivity activity,
            JobTraceStore traces,
            TotalTable totals,
            ModelVersions models,
            QueueErasureStore queueTraces) {
        this.models = models;
        this.queueTraces = queueTraces;
        this.traces = traces;
        this.totals = totals;
        this.database = database;
        this.jobs = jobs;
        this.migrations = migrations;
        this.uploads = uploads;
        this.activity = activity;
    }

    @Incoming("job-reports")
    @Blocking
    void receiveReport(OutboxRecord record) throws InterruptedException {
        Optional<JobReport> report = database.fetch(record, JobReport.class, this::take);
        if (report.isPresent()) {
            take(report.get());
        }
    }

    @Incoming("load-logs")
    @Blocking
    void receiveLoadLog(OutboxRecord record) throws InterruptedException {
        Optional<LoadLog> log = database.fetch(record, LoadLog.class, this::take);
        if (log.isPresent()) {
            update(log.get().job(), job -> take(job, log.get()));
        }
    }

    private void take(JobReport report) throws InterruptedException {
        update(report.job(), job -> take(job, report));
    }

    private boolean take(StoredJob job, JobReport report) {
        if (report.state() == JobState.RUNNING && job.kind().migrates() && migrations.isOvertaken(job.id())) {
            return job.take(JobReport.of(job.id(), JobState.WAITING, "waiting behind an apply that has passed it"));
        }
        boolean ended = job.take(report);
        if (report.state() == JobState.RUNNING && !job.ended() && job.kind() != Job.Kind.STREAM) {
            traces.step(job.id(), report.detail());
        }
        if (ended && job.kind().migrates()) {
            if (report.state() == JobState.SUCCEEDED) {
                migrations.succeeded(job.id());
            } else {
                migrations.failed(job.id());
            }
        }
        return ended;
    }

    private boolean take(StoredJob job, LoadLog log) {
        if (log.kind() != LoadLog.Kind.LOAD) {
            return false; // the load's own log, or the migration's report, has the counts of all tables
        }
        boolean nextOfStream = job.kind() == Job.Kind.STREAM && log.batch() > job.lastBatch();
        if (nextOfStream) {
            traces.count(log);
        }
        boolean ended = job.take(log);
        Integer entity = job.entityId();
        if (ended && !log.dryRun()) {
            Long target = job.target();
            if (target != null) {
                jobs.lock(target).orElseThrow().undoneBy(job.id());
            }
            if (job.kind() == Job.Kind.FORGET && entity != null) {
                takeEarlierLogs(entity, log.batch());
                uploads.sweep();
                queueTraces.erase(models.current(), entity, job.id());
            }
        }
        if ((nextOfStream || ended) && !log.dryRun() && entity != null) {
            totals.countLoad(entity, log);
        }
        return ended;
    }

    /** They usually have arrived. But a rename sends an entity's logs to another partition, and Kafka may lose one. */
    private void takeEarlierLogs(int entity, long batch) {
        for (LoadLog earlier : queueTraces.pendingLogsBefore(entity, batch)) {
            endIf(earlier.job(), job -> take(job, earlier));
        }
        jobs.flush(); // the erasure works on their rows
    }

    /** A message that can't be taken must not halt the queue. If it ends its job, its outbox sends it again. */
    private void update(long id, Predicate<StoredJob> ends) throws InterruptedException {
        String what = "updating job " + id;
        try (var unused = JobLogScope.of(id)) {
            try {
                Retry.whileTransient(what, () -> change(id, ends), cause -> {});
            } catch (RuntimeException e) {
                LOG.errorf(e, "a message of job %d was passed over", id);
                JobReport stuck = JobReport.of(
                        id,
                        JobState.WAITING,
                        "Its result is not recorded. " + Failures.explanation(e, "model service"));
                Retry.untilDone(what, () -> change(id, job -> job.take(stuck)));
            }
        }
    }

    private void change(long id, Predicate<StoredJob> ends) {
        if (endIf(id, ends).isPresent()) {
            uploads.sweep();
        } else {
            activity.committed();
        }
    }

    /** Locks the job for a change, which says whether it has ended the job. Returns the job if so. */
    Optional<Job> endIf(long id, Predicate<StoredJob> change) {
        Optional<Job> ended =
                database.inTransaction(() -> jobs.lock(id).filter(change).map(this::close));
        if (ended.isPresent()) {
            activity.committed();
            logEnd(ended.get());
        }
        return ended;
    }

    private Job close(StoredJob job) {
        database.withdrawOrder(job.id());
        Job view = job.view();
        if (!view.dryRun()) {
            totals.countEnd(job.kind().migrates() ? null : job.entityId(), view.state());
        }
        return view;
    }

    /** Its error, its warnings and its file's name are users' text, and stay in the queue. */
    private static void logEnd(Job job) {
        LOG.infof(
                "job %d (%s%s) has ended as %s: %d read, %d rejected",
                job.id(),
                job.kind().name().toLowerCase(Locale.ROOT),
                job.entity() == null ? "" : " " + job.entity(),
                job.state().name().toLowerCase(Locale.ROOT),
                job.read(),
                job.rejected());
    }
}
