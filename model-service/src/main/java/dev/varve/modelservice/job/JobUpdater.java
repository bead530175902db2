package dev.varve.modelservice.job;

import dev.varve.model.Keywords;
import dev.varve.modelservice.apply.MigrationOutcomes;
import dev.varve.modelservice.database.ModelDatabase;
import dev.varve.modelservice.database.ModelOutboxStore;
import dev.varve.modelservice.queue.JobTable;
import dev.varve.modelservice.queue.QueueActivity;
import dev.varve.modelservice.queue.StoredJob;
import dev.varve.modelservice.queue.TotalTable;
import jakarta.inject.Singleton;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jboss.logging.Logger;

/** Changes a job under its lock, and does what the end of any job entails. Reports, load logs and cancels use it. */
@Singleton
class JobUpdater {
    private static final Logger LOG = Logger.getLogger(JobUpdater.class);

    private final ModelDatabase database;
    private final ModelOutboxStore outbox;
    private final JobTable jobs;
    private final TotalTable totals;
    private final MigrationOutcomes migrations;
    private final QueueActivity activity;

    JobUpdater(
            ModelDatabase database,
            ModelOutboxStore outbox,
            JobTable jobs,
            TotalTable totals,
            MigrationOutcomes migrations,
            QueueActivity activity) {
        this.database = database;
        this.outbox = outbox;
        this.jobs = jobs;
        this.totals = totals;
        this.migrations = migrations;
        this.activity = activity;
    }

    /**
     * Applies the change in a transaction of its own, and returns the job if the change ended it. A job that has been
     * pruned is passed over.
     */
    Optional<StoredJob> update(long id, UnaryOperator<StoredJob> change) {
        Optional<StoredJob> ended =
                database.inTransaction(() -> jobs.lock(id).flatMap(job -> store(job, change.apply(job))));
        if (ended.isPresent()) {
            activity.committed();
            logEnd(ended.get());
        }
        return ended;
    }

    private Optional<StoredJob> store(StoredJob before, StoredJob job) {
        if (!job.equals(before)) {
            jobs.update(job);
        }
        if (before.ended() || !job.ended()) {
            return Optional.empty();
        }
        if (job.kind().migrates()) {
            migrations.ended(job);
        }
        outbox.withdrawOrder(job.id());
        if (!job.definition().dryRun()) {
            totals.countEnd(
                    job.kind().migrates() ? null : job.definition().entityId(),
                    job.status().state());
        }
        return Optional.of(job);
    }

    /** The job's error, warnings and file name may quote users' data, so they stay out of the log. */
    private static void logEnd(StoredJob job) {
        String entity = job.definition().entity();
        LOG.infof(
                "job %d (%s%s) has ended as %s: %d read, %d rejected",
                job.id(),
                Keywords.of(job.kind()),
                entity == null ? "" : " " + entity,
                Keywords.of(job.status().state()),
                job.counts().read(),
                job.counts().rejected());
    }
}
