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
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.jboss.logging.Logger;

/** Receives the job reports and load logs of the other services, and updates the queue with them. */
@Singleton
class ReportConsumer {
    private static final Logger LOG = Logger.getLogger(ReportConsumer.class);

    private final JobUpdater updater;
    private final QueueErasureStore erasure;
    private final ModelDatabase database;
    private final JobTable jobs;
    private final MigrationOutcomes migrations;
    private final Uploads uploads;
    private final QueueActivity activity;
    private final JobTraceStore traces;
    private final TotalTable totals;
    private final ModelVersions models;

    ReportConsumer(
            JobUpdater updater,
            QueueErasureStore erasure,
            ModelDatabase database,
            JobTable jobs,
            MigrationOutcomes migrations,
            Uploads uploads,
            QueueActivity activity,
            JobTraceStore traces,
            TotalTable totals,
            ModelVersions models) {
        this.updater = updater;
        this.erasure = erasure;
        this.models = models;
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
        Optional<JobReport> report = record.fetch(database.jdbi(), JobReport.class, this::take);
        if (report.isPresent()) {
            take(report.get());
        }
    }

    @Incoming("load-logs")
    @Blocking
    void receiveLoadLog(OutboxRecord record) throws InterruptedException {
        Optional<LoadLog> log = record.fetch(database.jdbi(), LoadLog.class, this::take);
        if (log.isPresent()) {
            update(log.get().job(), job -> take(job, log.get()));
        }
    }

    private void take(JobReport report) throws InterruptedException {
        update(report.job(), job -> take(job, report));
    }

    private StoredJob take(StoredJob job, JobReport report) {
        boolean running = report.state() == JobState.RUNNING;
        if (running && job.kind().migrates() && migrations.isOvertaken(job.id())) {
            return job.after(JobReport.of(job.id(), JobState.WAITING, "waiting behind an apply that has passed it"));
        }
        if (running && !job.ended() && !job.isStream()) {
            traces.startStep(job.id(), report.detail());
        }
        return job.after(report);
    }

    private StoredJob take(StoredJob job, LoadLog log) {
        if (log.kind() != LoadLog.Kind.LOAD) {
            return job; // the load's own log, or the migration's report, has the counts of all tables
        }
        StoredJob loaded = job.after(log);
        if (loaded.equals(job)) {
            return job; // a repeated or late log
        }
        if (job.isStream()) {
            traces.countEvents(log);
        }
        Integer entity = job.definition().entityId();
        if (!log.dryRun() && entity != null) {
            Long target = job.definition().target();
            if (target != null) {
                jobs.update(jobs.lock(target).orElseThrow().undoneBy(job.id()));
            }
            if (job.kind() == Job.Kind.FORGET) {
                takeEarlierLogs(entity, log.batch());
                uploads.sweep();
                erasure.erase(models.current(), entity, job.id());
            }
            totals.countLoad(entity, log);
        }
        return loaded;
    }

    /**
     * Takes the logs that may quote the key before it is erased. They have usually arrived, but Kafka may lose one.
     */
    private void takeEarlierLogs(int entity, long batch) {
        for (LoadLog earlier : erasure.pendingLogsBefore(entity, batch)) {
            updater.update(earlier.job(), job -> take(job, earlier));
        }
    }

    /**
     * Waits out an outage. After any other failure the job shows as waiting, and the next message is read, so that one
     * bad message can't halt the queue. If this one would have ended its job, the sender's outbox sends it again.
     */
    private void update(long id, UnaryOperator<StoredJob> change) throws InterruptedException {
        String what = "updating job " + id;
        try (var unused = JobLogScope.of(id)) {
            try {
                Retry.whileTransient(what, () -> commit(id, change), cause -> {});
            } catch (RuntimeException e) {
                LOG.errorf(e, "a message of job %d was passed over", id);
                JobReport stuck = JobReport.of(
                        id,
                        JobState.WAITING,
                        "Its result is not recorded. " + Failures.explanation(e, "model service"));
                Retry.untilDone(what, () -> commit(id, job -> job.after(stuck)));
            }
        }
    }

    private void commit(long id, UnaryOperator<StoredJob> change) {
        if (updater.update(id, change).isPresent()) {
            uploads.sweep();
        } else {
            activity.committed();
        }
    }
}
