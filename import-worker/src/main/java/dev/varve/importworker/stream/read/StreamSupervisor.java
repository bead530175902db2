package dev.varve.importworker.stream.read;

import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.varve.importworker.job.RunningJob;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.kafka.SourceCluster;
import dev.varve.importworker.stream.kafka.SourceClusters;
import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.model.Source;
import dev.varve.model.error.Refusal;
import dev.varve.platform.concurrent.VitalThreads;
import dev.varve.platform.failure.Retry;
import dev.varve.platform.kafka.ClusterAddress;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Follows the current model: stores its streams, and keeps a {@link ClusterWatcher} on each cluster that they read. */
@Singleton
public class StreamSupervisor {
    private final ExecutorService threads = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setNameFormat("stream-%d")
            .setDaemon(true)
            .build());
    private final Map<ClusterAddress, ClusterWatcher> watchers = new HashMap<>();

    private final SourceClusters clusters;
    private final PartitionAssignment assignment;
    private final StreamServices services;
    private volatile int modelVersion;

    StreamSupervisor(SourceClusters clusters, PartitionAssignment assignment, StreamServices services) {
        this.clusters = clusters;
        this.assignment = assignment;
        this.services = services;
    }

    void start(@Observes StartupEvent event) {
        threads.execute(VitalThreads.watched("the sharing of streams", assignment::stayInGroup));
        threads.execute(VitalThreads.watched("the starter of streams", () -> {
            while (true) {
                services.models().awaitAfter(modelVersion, Duration.ofHours(1));
                Retry.untilDone("starting the model's streams", this::followModel);
            }
        }));
    }

    void stop(@Observes ShutdownEvent event) {
        threads.shutdownNow();
        synchronized (this) {
            watchers.values().forEach(ClusterWatcher::close);
        }
        MoreExecutors.shutdownAndAwaitTermination(threads, Duration.ofSeconds(5));
    }

    /** The streams of topics that a job's entity has in the current model. They are stored by the time this returns. */
    public List<StreamImport> importsOf(RunningJob job) throws InterruptedException {
        Model model = services.models().latest();
        followModel();
        List<StreamImport> imports = model.entity(job.entity().id())
                .map(entity -> StreamImport.of(model, entity))
                .orElse(List.of());
        if (imports.isEmpty()) {
            throw new Refusal(job.entity().slug() + " has no import from topics or a database.");
        }
        return imports;
    }

    /** The stream of that import, or without one all of the entity's. They are stored by the time this returns. */
    public EntityStreams streamsOf(RunningJob job, @Nullable Integer importId) throws InterruptedException {
        while (true) {
            Model model = services.models().latest();
            followModel();
            Entity entity =
                    model.entity(job.entity().id()).orElseThrow(() -> new Refusal("The job's entity was deleted."));
            EntityStreams streams = new EntityStreams(
                    StreamImport.of(model, entity).stream()
                            .filter(anImport -> importId == null || anImport.id() == importId)
                            .toList(),
                    model.readingImports(entity).stream()
                            .filter(anImport -> importId == null || anImport.id() == importId)
                            .toList());
            if (streams.importIds().isEmpty()) {
                throw new Refusal("The import was removed meanwhile.");
            }
            if (services.store().areStored(streams.importIds())) {
                return streams;
            }
            // Another thread stores the imports that read entities.
            Thread.sleep(20);
        }
    }

    /** The watchers of the current model's clusters. */
    synchronized List<ClusterWatcher> watchers() throws InterruptedException {
        followModel();
        return List.copyOf(watchers.values());
    }

    private synchronized void followModel() throws InterruptedException {
        Model model = services.models().latest();
        if (model.version() <= modelVersion) {
            return;
        }
        List<StreamImport> imports = StreamImport.all(model);
        services.store().saveChanged(model.version(), imports);
        services.failures().releaseHeldEvents(model);
        Map<ClusterAddress, List<StreamImport>> byCluster =
                imports.stream().collect(Collectors.groupingBy(anImport -> ClusterAddress.of(anImport.source())));
        for (ClusterAddress address : List.copyOf(watchers.keySet())) {
            if (!byCluster.containsKey(address)) {
                Objects.requireNonNull(watchers.remove(address)).close();
            }
        }
        byCluster.forEach((address, some) -> watchers.computeIfAbsent(
                        address, unused -> startWatcher(some.get(0).source()))
                .follow(some));
        // Only now, so that no watcher waits for the locked rows of an import that is being removed.
        services.store().removeOthers(model);
        modelVersion = model.version();
    }

    private ClusterWatcher startWatcher(Source.Topics source) {
        SourceCluster cluster = clusters.connect(source);
        ClusterWatcher watcher = new ClusterWatcher(
                cluster,
                services.store(),
                assignment,
                importId -> new StreamRunner(importId, cluster, services, threads));
        watcher.start(threads);
        return watcher;
    }
}
