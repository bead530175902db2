package dev.varve.modelservice.apply;

import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.modelservice.database.ModelDatabase;
import dev.varve.modelservice.database.ModelOutboxStore;
import dev.varve.modelservice.model.ModelVersions;
import dev.varve.modelservice.model.StoredVersion;
import dev.varve.modelservice.model.VersionTable;
import dev.varve.modelservice.queue.JobCommitStore;
import dev.varve.modelservice.queue.JobQueue;
import dev.varve.modelservice.queue.JobTable;
import dev.varve.modelservice.queue.ShownJob;
import dev.varve.modelservice.queue.StoredJob;
import dev.varve.protocol.api.Job;
import dev.varve.protocol.message.JobState;
import dev.varve.protocol.message.PublishedModel;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Proposes model versions to the load service, which migrates the tables for one at a time. A change may overtake a
 * proposal that is stuck, as behind a reader's lock, if it is independent of all open changes.
 */
@Singleton
class VersionProposer {
    private final ModelDatabase database;
    private final ModelOutboxStore outbox;
    private final ModelVersions models;
    private final VersionTable versions;
    private final JobQueue queue;
    private final JobTable jobs;
    private final JobCommitStore commits;

    VersionProposer(
            ModelDatabase database,
            ModelOutboxStore outbox,
            ModelVersions models,
            VersionTable versions,
            JobQueue queue,
            JobTable jobs,
            JobCommitStore commits) {
        this.database = database;
        this.outbox = outbox;
        this.models = models;
        this.versions = versions;
        this.queue = queue;
        this.jobs = jobs;
        this.commits = commits;
    }

    /** @throws ModelBusy unless the proposed job is stuck, and the change is independent of every open one */
    void requireOvertaking(long proposedJob, Model current, UnaryOperator<Model> change) {
        StoredJob proposed = jobs.find(proposedJob).orElseThrow();
        if (proposed.status().state() != JobState.WAITING) {
            throw new ModelBusy(proposed);
        }
        for (long job : versions.openJobs()) {
            if (!models.proposalOf(job).isIndependentOf(change, current)) {
                throw new ModelBusy(jobs.find(job).orElseThrow());
            }
        }
    }

    /**
     * Starts the job that makes {@code next} the version after {@code base}. Empty if {@code base} is no longer the
     * latest version, or can no longer be overtaken; the caller must then plan again.
     *
     * @param deleted the entity of a delete; null for an apply
     */
    Optional<Job> propose(VersionTable.Latest base, Model next, @Nullable Entity deleted) {
        return database.inTransaction(() -> {
            boolean mayPropose = base.openJob() == 0 ? takeTurn(base) : overtake(base);
            if (!mayPropose) {
                return Optional.empty();
            }
            Job.Kind kind = deleted == null ? Job.Kind.APPLY : Job.Kind.DELETE;
            StoredJob job = StoredJob.queued(queue.define(kind, deleted, false), List.of());
            Model proposed = next.withVersion(base.number() + 1).withStreamJobs(jobs::nextId);
            jobs.insert(job);
            publish(proposed, job.id(), job.definition().createdBy());
            return Optional.of(ShownJob.of(job).toApi());
        });
    }

    /** Proposes the first overtaken change again, as the next version. Call it in the transaction that ends a migration. */
    void proposeOvertaken(Model current) {
        for (long job : versions.openJobs()) {
            // It may have been cancelled just now.
            if (!jobs.lock(job).orElseThrow().ended()) {
                VersionTable.Latest latest = versions.latest();
                String author = versions.ofJob(job).createdBy();
                Model proposed = models.proposalOf(job)
                        .applyTo(current.withVersion(latest.number() + 1).withLastId(latest.lastId()));
                versions.deleteOfJob(job);
                publish(proposed, job, author);
                return;
            }
        }
    }

    private boolean takeTurn(VersionTable.Latest base) {
        versions.lock();
        return versions.latest().equals(base);
    }

    /** Takes the open proposal back. False if its migration has begun to commit. */
    private boolean overtake(VersionTable.Latest base) {
        StoredJob waiting = jobs.lock(base.openJob()).orElseThrow();
        if (!versions.latest().equals(base) || !commits.prevent(waiting)) {
            return false;
        }
        versions.setState(waiting.id(), StoredVersion.State.OVERTAKEN);
        return true;
    }

    private void publish(Model proposed, long job, String author) {
        versions.insertProposed(proposed, job, author);
        outbox.send(job, new PublishedModel(PublishedModel.Stage.PROPOSED, job, proposed));
    }
}
