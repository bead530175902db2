package dev.varve.importworker.correction;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.varve.importworker.model.CurrentModel;
import dev.varve.importworker.staging.StagingDatabase;
import dev.varve.platform.concurrent.VitalThreads;
import dev.varve.platform.failure.Retry;
import dev.varve.platform.staging.LoadFailure;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Polls for loads that have failed, and has {@link LoadFailureHandler} answer each on a thread of its own. An answer
 * may have to wait for a Kafka cluster or a lock, and other entities must not wait with it.
 */
@Singleton
class LoadFailureWatcher {
    private static final Duration POLL_EVERY = Duration.ofSeconds(1);

    private final ExecutorService threads = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setNameFormat("load-failure-%d")
            .setDaemon(true)
            .build());

    /** The failures that are being answered, and any that this worker has given up on. */
    private final Set<UUID> taken = ConcurrentHashMap.newKeySet();

    private final StagingDatabase database;
    private final CurrentModel models;
    private final LoadFailureHandler handler;

    LoadFailureWatcher(StagingDatabase database, CurrentModel models, LoadFailureHandler handler) {
        this.database = database;
        this.models = models;
        this.handler = handler;
    }

    void start(@Observes StartupEvent event) {
        threads.execute(VitalThreads.watched("the watcher of failed loads", () -> {
            while (true) {
                Thread.sleep(POLL_EVERY.toMillis());
                Retry.untilDone("looking for failed loads", this::poll);
            }
        }));
    }

    void stop(@Observes ShutdownEvent event) {
        threads.shutdownNow();
    }

    private void poll() {
        for (LoadFailure failure : database.jdbi().withHandle(handle -> new FailedBatchStore(handle).unanswered())) {
            if (taken.add(failure.id())) {
                String what = "the answer to a failed load of job " + failure.job();
                threads.execute(VitalThreads.watched(what, () -> {
                    Retry.untilDone(what, () -> handler.answer(failure, models.latest()));
                    taken.remove(failure.id());
                }));
            }
        }
    }
}
