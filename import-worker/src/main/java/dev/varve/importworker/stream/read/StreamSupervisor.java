package dev.varve.importworker.stream.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.varve.importworker.job.RunningJob;
import dev.varve.importworker.model.CurrentModel;
import dev.varve.importworker.model.Secrets;
import dev.varve.importworker.stream.drift.UnseenColumns;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.kafka.ClusterAddress;
import dev.varve.importworker.stream.kafka.SourceCluster;
import dev.varve.model.Model;
import dev.varve.model.error.Refusal;
import dev.varve.model.json.Json;
import dev.varve.platform.concurrent.VitalThreads;
import dev.varve.platform.failure.Retry;
import dev.varve.platform.kafka.OwnCluster;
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
import java.util.concurrent.Future;
import java.util.stream.Collectors;

/** Keeps a watcher on each cluster that the current model reads. */
@Singleton
public class StreamSupervisor {
    private final ExecutorService threads = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setNameFormat("stream-%d")
            .setDaemon(true)
            .build());
    private final Map<ClusterAddress, Watch> watches = new HashMap<>();
    private final CurrentModel models;
    private final StreamStore store;
    private final PartitionAssignment shares;
    private final ReadLoopFactory readings;
    private final OwnCluster ownCluster;
    private final Secrets secrets;
    private final StreamFailureStore failures;
    private volatile int version;

    private record Watch(ClusterWatcher watcher, Future<?> task) {
        void end() {
            task.cancel(true);
            watcher.close();
        }
    }

    StreamSupervisor(
            CurrentModel models,
            StreamStore store,
            PartitionAssignment shares,
            ReadLoopFactory readings,
            OwnCluster ownCluster,
            Secrets secrets,
            StreamFailureStore failures) {
        this.failures = failures;
        this.models = models;
        this.store = store;
        this.shares = shares;
        this.readings = readings;
        this.ownCluster = ownCluster;
        this.secrets = secrets;
    }

    void start(@Observes StartupEvent event) {
        var unused = run("the sharing of streams", shares::attend);
        unused = run("the starter of streams", () -> {
            while (true) {
                models.awaitAfter(version, Duration.ofHours(1));
                Retry.untilDone("starting the model's streams", this::watchers);
            }
        });
    }

    void stop(@Observes ShutdownEvent event) {
        threads.shutdownNow();
        synchronized (this) {
            watches.values().forEach(Watch::end);
        }
        MoreExecutors.shutdownAndAwaitTermination(threads, Duration.ofSeconds(5));
    }

    /** The watchers, once they and the stored streams follow the current model. */
    synchronized List<ClusterWatcher> watchers() throws InterruptedException {
        Model model = models.latest();
        if (model.version() > version) {
            follow(model);
            version = model.version();
        }
        return watches.values().stream().map(Watch::watcher).toList();
    }

    /** The streams that a job's entity has in the current model, which are stored by the time this returns. */
    public List<StreamImport> feedsOf(RunningJob job) throws InterruptedException {
        Model model = models.latest();
        watchers();
        List<StreamImport> streamImports = model.entity(job.entity().id())
                .map(entity -> StreamImport.of(model, entity))
                .orElse(List.of());
        if (streamImports.isEmpty()) {
            throw new Refusal(job.entity().slug() + " has no import from topics or a database.");
        }
        return streamImports;
    }

    /** False once an apply has changed or removed any of them. */
    public boolean areStored(List<StreamImport> streamImports) {
        return store.changed(toStore(streamImports)).isEmpty();
    }

    /** A connection of the caller's own, to be closed by it. */
    public SourceCluster connect(StreamImport streamImport) {
        return new SourceCluster(ClusterAddress.of(streamImport), ownCluster, secrets);
    }

    private void follow(Model model) {
        List<StreamImport> streamImports = StreamImport.all(model);
        List<StreamStore.Stream> streams = toStore(streamImports);
        store.follow(model, streams);
        failures.catchUp(model);
        Map<ClusterAddress, List<StreamImport>> byCluster =
                streamImports.stream().collect(Collectors.groupingBy(ClusterAddress::of));
        for (ClusterAddress address : List.copyOf(watches.keySet())) {
            if (!byCluster.containsKey(address)) {
                Objects.requireNonNull(watches.remove(address)).end();
            }
        }
        byCluster.forEach((address, some) -> watches.computeIfAbsent(address, unused -> watch(some.get(0)))
                .watcher()
                .follow(some));
        // Only now, so that no watcher waits for the rows of an import while that is removed.
        store.removeOthers(model, streams);
    }

    private static List<StreamStore.Stream> toStore(List<StreamImport> streamImports) {
        return streamImports.stream()
                .map(streamImport -> new StreamStore.Stream(
                        streamImport.entity().id(),
                        streamImport.definition(),
                        Hashing.sha256()
                                .hashString(Json.write(streamImport), UTF_8)
                                .toString(),
                        streamImport.topics(),
                        streamImport.sides(),
                        known -> UnseenColumns.warnings(streamImport, known)))
                .toList();
    }

    private Watch watch(StreamImport first) {
        SourceCluster cluster = connect(first);
        ClusterWatcher watcher = new ClusterWatcher(
                cluster,
                store,
                shares,
                streamImport -> new StreamRunner(streamImport.id(), cluster, readings, store, threads));
        return new Watch(watcher, run("the watcher of topics", watcher::watch));
    }

    /** The work ends only when it is interrupted. */
    private Future<?> run(String what, Retry.Work work) {
        return threads.submit(VitalThreads.watched(what, work));
    }
}
