package dev.varve.modelservice.apply;

import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Model;
import dev.varve.modelservice.database.ModelDatabase;
import dev.varve.modelservice.model.ModelVersions;
import dev.varve.modelservice.model.StoredVersion;
import dev.varve.modelservice.model.VersionTable;
import dev.varve.modelservice.queue.JobTable;
import dev.varve.modelservice.queue.StoredJob;
import dev.varve.protocol.api.Job;
import dev.varve.protocol.message.JobState;
import dev.varve.protocol.message.PublishedModel;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.Map;

/** What follows from the end of a migration, in the transaction that ends its job. */
@Singleton
public class MigrationOutcomes {
    private final ModelDatabase database;
    private final VersionTable versions;
    private final JobTable jobs;
    private final ModelVersions models;

    MigrationOutcomes(ModelDatabase database, VersionTable versions, JobTable jobs, ModelVersions models) {
        this.models = models;
        this.database = database;
        this.versions = versions;
        this.jobs = jobs;
    }

    public void failed(long job) {
        boolean overtaken = isOvertaken(job);
        versions.ofJob(job).settle(StoredVersion.State.FAILED);
        if (!overtaken) {
            proposeOvertaken(models.current());
        }
    }

    public void succeeded(long job) {
        StoredVersion version = versions.ofJob(job);
        Model model = version.model();
        version.settle(StoredVersion.State.APPLIED);
        versions.makeCurrent(model.version());
        alignJobs(model, version.createdBy());
        database.send(job, new PublishedModel(PublishedModel.Stage.CURRENT, job, model));
        proposeOvertaken(model);
    }

    public boolean isOvertaken(long job) {
        return versions.ofJob(job).state() == StoredVersion.State.OVERTAKEN;
    }

    /** Gives the first overtaken change its turn, as the next version. */
    private void proposeOvertaken(Model current) {
        versions.flush();
        for (long job : versions.openJobs()) {
            // It may have been cancelled just now.
            if (!jobs.lock(job).orElseThrow().ended()) {
                VersionTable.Latest latest = versions.latest();
                StoredVersion overtaken = versions.ofJob(job);
                Model proposed = models.proposal(overtaken)
                        .applyTo(current.withVersion(latest.number() + 1).withLastId(latest.lastId()));
                versions.delete(overtaken);
                versions.flush();
                versions.persist(new StoredVersion(proposed, job, overtaken.createdBy()));
                database.send(job, new PublishedModel(PublishedModel.Stage.PROPOSED, job, proposed));
                return;
            }
        }
    }

    /** Each stream import has its lasting job, and no job stays open for what the model no longer has. */
    private void alignJobs(Model model, String author) {
        Map<Long, StoredJob> streams = new HashMap<>();
        for (Entity entity : model.entities()) {
            for (Import anImport : model.streamImports(entity)) {
                StoredJob stream = new StoredJob(anImport.streamJob(), Job.Kind.STREAM, entity, false, author);
                stream.runs(anImport);
                streams.put(stream.id(), stream);
            }
        }
        for (StoredJob open : jobs.lockOpen()) {
            Integer entity = open.entityId();
            if (entity != null && model.entity(entity).isEmpty()) {
                open.end(JobState.CANCELLED, "its entity was deleted");
            } else if (open.kind() == Job.Kind.STREAM && streams.remove(open.id()) == null) {
                open.end(JobState.SUCCEEDED, "its import was removed");
            }
        }
        jobs.persist(streams.values());
    }
}
