package dev.varve.modelservice.queue;

import dev.varve.model.Entity;
import dev.varve.modelservice.database.ModelDatabase;
import dev.varve.modelservice.model.ModelVersions;
import io.quarkus.scheduler.Scheduled;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** Regularly deletes old jobs, abandoned uploads and the totals of deleted entities. */
@Singleton
class QueuePruning {
    private static final int JOBS_A_TRANSACTION = 5000;

    private final ModelDatabase database;
    private final ModelVersions models;
    private final Uploads uploads;
    private final JobTable jobs;
    private final TotalTable totals;
    private final Duration keep;

    QueuePruning(
            ModelDatabase database,
            ModelVersions models,
            Uploads uploads,
            JobTable jobs,
            TotalTable totals,
            @ConfigProperty(name = "varve.keep.jobs") Duration keep) {
        this.database = database;
        this.models = models;
        this.uploads = uploads;
        this.jobs = jobs;
        this.totals = totals;
        this.keep = keep;
    }

    @Scheduled(
            every = "${varve.prune-every}",
            concurrentExecution = Scheduled.ConcurrentExecution.SKIP,
            skipExecutionIf = Scheduled.ApplicationNotRunning.class)
    void prune() {
        uploads.sweep();
        boolean more = true;
        while (more) {
            more = database.inTransaction(this::pruneSome);
        }
    }

    /** It holds the model, or else an entity that is created meanwhile would be taken for a deleted one. */
    private boolean pruneSome() {
        List<Integer> entities =
                models.hold().entities().stream().map(Entity::id).toList();
        totals.keepOnly(entities);
        return jobs.prune(keep, entities, JOBS_A_TRANSACTION);
    }
}
