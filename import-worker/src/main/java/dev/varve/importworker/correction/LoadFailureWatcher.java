package dev.varve.importworker.correction;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.varve.events.RawRecord;
import dev.varve.importworker.model.CurrentModel;
import dev.varve.importworker.stream.correct.RefusedEventStore;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.kafka.EarlierRecords;
import dev.varve.importworker.stream.kafka.SourceCluster;
import dev.varve.importworker.stream.read.StreamStore;
import dev.varve.importworker.stream.read.StreamSupervisor;
import dev.varve.importworker.stream.state.EventId;
import dev.varve.importworker.stream.state.SourcePartition;
import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.platform.concurrent.VitalThreads;
import dev.varve.platform.failure.Retry;
import dev.varve.platform.staging.LoadFailure;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Looks for loads that have failed, and has each answered on a thread of its own. */
@Singleton
class LoadFailureWatcher {
    private static final Duration LOOK_EVERY = Duration.ofSeconds(1);

    private final ExecutorService threads = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setNameFormat("load-failure-%d")
            .setDaemon(true)
            .build());

    /** Those that are being answered, and any that this worker has given up on. */
    private final Set<UUID> taken = ConcurrentHashMap.newKeySet();

    private final FailedBatchStore failedLoads;
    private final CurrentModel models;
    private final StreamSupervisor streams;
    private final StreamStore store;

    LoadFailureWatcher(FailedBatchStore failedLoads, CurrentModel models, StreamSupervisor streams, StreamStore store) {
        this.failedLoads = failedLoads;
        this.models = models;
        this.streams = streams;
        this.store = store;
    }

    void start(@Observes StartupEvent event) {
        run("the watcher of failed loads", () -> {
            while (true) {
                Thread.sleep(LOOK_EVERY.toMillis());
                Retry.untilDone("looking for failed loads", this::look);
            }
        });
    }

    void stop(@Observes ShutdownEvent event) {
        threads.shutdownNow();
    }

    private void look() {
        for (LoadFailure failure : failedLoads.unanswered()) {
            if (taken.add(failure.id())) {
                String what = "the answer to a failed load of job " + failure.job();
                run(what, () -> {
                    Retry.untilDone(what, () -> answer(failure));
                    taken.remove(failure.id());
                });
            }
        }
    }

    private void answer(LoadFailure failure) throws InterruptedException {
        Model model = models.latest();
        Entity entity = model.entity(failure.entity()).orElse(null);
        if (entity == null) {
            return;
        }
        Map<EventId, RawRecord> records = new HashMap<>();
        for (StreamImport streamImport : StreamImport.of(model, entity)) {
            if (streamImport.definition().streamJob() == failure.job()
                    && !streamImport.joined()
                    && !failure.events().isEmpty()) {
                records.putAll(records(streamImport, failure.events()));
            }
        }
        failedLoads.answer(
                entity,
                failure,
                new RefusedEventStore(
                        entity,
                        failure,
                        event -> Optional.ofNullable(records.get(new EventId(event.lane(), event.offset())))));
    }

    /** Staging has only what the events were mapped to, and a retry needs them as they came. */
    private Map<EventId, RawRecord> records(StreamImport streamImport, List<LoadFailure.Event> events)
            throws InterruptedException {
        Map<EventId, RawRecord> records = new HashMap<>();
        try (SourceCluster cluster = streams.connect(streamImport)) {
            for (SourcePartition lane : store.progress(streamImport.id()).lanes()) {
                List<Long> offsets = events.stream()
                        .filter(event -> event.lane() == lane.id())
                        .map(LoadFailure.Event::offset)
                        .toList();
                EarlierRecords.fetch(cluster, lane, offsets)
                        .forEach(delivery -> records.put(delivery.eventId(), delivery.record()));
            }
        }
        return records;
    }

    private void run(String what, Retry.Work work) {
        threads.execute(VitalThreads.watched(what, work));
    }
}
