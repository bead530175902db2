package dev.varve.modelservice.monitoring;

import com.google.common.collect.Maps;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Model;
import dev.varve.modelservice.model.ModelVersions;
import dev.varve.modelservice.queue.JobQueue;
import dev.varve.modelservice.queue.ShownJob;
import dev.varve.modelservice.workers.StreamStatus;
import dev.varve.modelservice.workers.StreamStatusStore;
import dev.varve.protocol.api.Job;
import dev.varve.protocol.message.JobState;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The state of the streams, open jobs and loads, for health checks and metrics. It comes from the database, so all
 * replicas agree.
 */
@Singleton
class PipelineStatus {
    static final List<String> STREAM_STATES = List.of("running", "waiting", "paused", "stopped");

    private final ModelVersions models;
    private final JobQueue jobs;
    private final StreamStatusStore statuses;

    /** The lag is as in {@link StreamStatus}, and null until an import worker has seen the stream. */
    record Stream(
            long job,
            String entity,
            String importName,
            boolean readsEntities,
            String state,
            @Nullable Long lag,
            boolean lacksTopic) {}

    PipelineStatus(ModelVersions models, JobQueue jobs, StreamStatusStore statuses) {
        this.models = models;
        this.jobs = jobs;
        this.statuses = statuses;
    }

    /** Oldest first, and without the streams and mirrors, which never end. */
    List<Job> openJobs() {
        return jobs.open().stream()
                .filter(job -> !job.stored().kind().lasts())
                .map(ShownJob::toApi)
                .toList();
    }

    /** The slugs of the entities with a batch that has waited longer than that for its load. */
    List<String> behindWithLoads(Duration patience) {
        Map<Integer, StreamStatusStore.Freshness> freshness = statuses.freshness();
        return models.current().entities().stream()
                .filter(entity -> freshness.containsKey(entity.id())
                        && freshness.get(entity.id()).loadLag() > patience.toSeconds())
                .map(Entity::slug)
                .toList();
    }

    List<Stream> streams() {
        Model model = models.current();
        Map<Long, StreamStatus> readings = statuses.streams();
        Map<Long, StreamStatus> shown = statuses.streamsAsShown(model);
        Map<Long, ShownJob> open =
                Maps.uniqueIndex(jobs.open(), job -> job.stored().id());
        List<Stream> streams = new ArrayList<>();
        for (Entity entity : model.entities()) {
            for (Import anImport : model.streamImports(entity)) {
                long job = anImport.streamJob();
                StreamStatus reading = readings.get(job);
                StreamStatus status = shown.get(job);
                streams.add(new Stream(
                        job,
                        entity.slug(),
                        anImport.name(),
                        model.readsEntities(anImport),
                        state(status, open.get(job)),
                        status == null ? null : status.lag(),
                        reading != null && reading.running() && reading.reason() != null));
            }
        }
        return streams;
    }

    /** A stream counts as waiting before a worker has seen it, and also while it reads well but its load is stuck. */
    private static String state(@Nullable StreamStatus reading, @Nullable ShownJob job) {
        if (reading == null
                || (reading.running() && job != null && job.withStream(reading).state() == JobState.WAITING)) {
            return "waiting";
        }
        return reading.state();
    }
}
