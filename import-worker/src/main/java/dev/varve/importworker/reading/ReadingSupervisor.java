package dev.varve.importworker.reading;

import com.google.common.collect.Maps;
import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.varve.importworker.model.CurrentModel;
import dev.varve.importworker.staging.Staging;
import dev.varve.importworker.stream.read.HeldEventStore;
import dev.varve.mapping.evaluation.Evaluator;
import dev.varve.mapping.reading.ReadingImport;
import dev.varve.model.Model;
import dev.varve.platform.concurrent.VitalThreads;
import dev.varve.platform.failure.Retry;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Follows the current model, and starts a {@link CatchUp} for each reading import whose inputs have changed. */
@Singleton
class ReadingSupervisor {
    private static final Duration LOOK_EVERY = Duration.ofMillis(100);

    private final ExecutorService threads = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setNameFormat("reading-%d")
            .setDaemon(true)
            .build());
    private final CurrentModel models;
    private final ReadingStore store;
    private final HeldEventStore held;
    private final Staging staging;
    private final Evaluator evaluator;
    private final Map<Integer, ReadingRunner> runners = new HashMap<>();
    private Map<Integer, ReadingImport> imports = Map.of();
    private Model model = Model.EMPTY;

    ReadingSupervisor(
            CurrentModel models, ReadingStore store, HeldEventStore held, Staging staging, Evaluator evaluator) {
        this.models = models;
        this.store = store;
        this.held = held;
        this.staging = staging;
        this.evaluator = evaluator;
    }

    void start(@Observes StartupEvent event) {
        threads.execute(VitalThreads.watched("the reading of entities", () -> {
            while (true) {
                models.awaitAfter(model.version(), imports.isEmpty() ? Duration.ofHours(1) : LOOK_EVERY);
                Retry.untilDone("looking for changes of the entities that others read", this::look);
            }
        }));
    }

    void stop(@Observes ShutdownEvent event) {
        threads.shutdownNow();
        MoreExecutors.shutdownAndAwaitTermination(threads, Duration.ofSeconds(5));
    }

    private void look() throws InterruptedException {
        Model current = models.atLeast(model.version());
        if (current.version() != model.version()) {
            // First, since `varve wait` takes an import that follows this model to have no batches held back.
            held.releaseHeldEvents(current);
            store.follow(current);
            imports = Maps.uniqueIndex(ReadingImport.all(current), ReadingImport::id);
            runners.keySet().retainAll(imports.keySet());
            model = current;
        }
        for (int importId : imports.isEmpty() ? List.<Integer>of() : store.due()) {
            ReadingImport reading = imports.get(importId);
            if (reading != null) {
                CatchUp catchUp =
                        new CatchUp(store.database(), staging, evaluator, model, reading, CatchUp.ROWS_AT_A_TIME);
                runners.computeIfAbsent(importId, unused -> new ReadingRunner()).start(catchUp, threads);
            }
        }
    }
}
