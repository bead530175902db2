package dev.varve.modelservice.monitoring;

import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.modelservice.database.ModelDatabase;
import dev.varve.modelservice.model.ModelVersions;
import dev.varve.modelservice.queue.JobTable;
import dev.varve.modelservice.queue.StoredJob;
import dev.varve.modelservice.workers.StreamStatusStore;
import dev.varve.protocol.api.Job;
import dev.varve.protocol.message.JobState;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How the streams and the open jobs stand, as the database has it, so that every replica says the same. */
@Singleton
class PipelineStatus {
    static final List<String> STREAM_STATES = List.of("running", "waiting", "paused", "stopped");

    private final ModelDatabase database;
    private final ModelVersions models;
    private final JobTable jobs;
    private final StreamStatusStore staging;

    /** The lag is null until an import worker has seen the stream. */
    record Stream(
            long job,
            String entity,
            String importName,
            String state,
            @Nullable Long lag,
            boolean lacksTopic) {}

    PipelineStatus(ModelDatabase database, ModelVersions models, JobTable jobs, StreamStatusStore staging) {
        this.database = database;
        this.models = models;
        this.jobs = jobs;
        this.staging = staging;
    }

    /** Without the streams, which never end. */
    List<Job> openJobs() {
        return database.inTransaction(() -> jobs.open().stream()
                .filter(job -> job.kind() != Job.Kind.STREAM)
                .map(StoredJob::view)
                .toList());
    }

    /** The entities with a batch that was staged longer ago than that, and is not loaded. */
    List<String> behindWithLoads(Duration patience) {
        Map<Integer, StreamStatusStore.Freshness> freshness = staging.freshness();
        return models.current().entities().stream()
                .filter(entity -> freshness.containsKey(entity.id())
                        && freshness.get(entity.id()).loadLag() > patience.toSeconds())
                .map(Entity::slug)
                .toList();
    }

    List<Stream> streams() {
        Model model = models.current();
        Map<Long, StreamStatusStore.Stream> readings = staging.streams();
        Map<String, StreamStatusStore.Capture> captures = staging.captures();
        Map<Long, StoredJob> open = database.inTransaction(
                () -> jobs.open().stream().collect(Collectors.toMap(StoredJob::id, Function.identity())));
        List<Stream> streams = new ArrayList<>();
        model.entities()
                .forEach(entity -> model.streamImports(entity).forEach(anImport -> {
                    StreamStatusStore.Stream reading = readings.get(anImport.streamJob());
                    boolean lacksTopic = reading != null && reading.running() && reading.reason() != null;
                    StreamStatusStore.Capture capture =
                            captures.get(model.sourceOf(anImport).name());
                    if (reading != null && capture != null) {
                        reading = reading.behind(capture);
                    }
                    streams.add(new Stream(
                            anImport.streamJob(),
                            entity.slug(),
                            anImport.name(),
                            state(reading, open.get(anImport.streamJob())),
                            reading == null ? null : reading.lag(),
                            lacksTopic));
                }));
        return streams;
    }

    /** A stream that reads well still waits while its load fails. */
    private static String state(StreamStatusStore.@Nullable Stream reading, @Nullable StoredJob job) {
        if (reading == null
                || (reading.running()
                        && job != null
                        && job.view(reading, List.of()).state() == JobState.WAITING)) {
            return "waiting";
        }
        return reading.state();
    }
}
