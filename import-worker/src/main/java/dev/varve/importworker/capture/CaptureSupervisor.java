package dev.varve.importworker.capture;

import dev.varve.importworker.capture.postgres.SlotDropper;
import dev.varve.importworker.capture.state.CaptureStore;
import dev.varve.importworker.capture.state.SourceImports;
import dev.varve.importworker.model.CurrentModel;
import dev.varve.model.Model;
import dev.varve.platform.concurrent.VitalThreads;
import dev.varve.platform.failure.Failures;
import dev.varve.platform.failure.Retry;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.Set;
import java.util.TimeZone;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;
import org.jboss.logging.Logger;

/** Takes the lock of each captured source that no worker owns, and captures it on a thread of its own. */
@Singleton
class CaptureSupervisor {
    private static final Logger LOG = Logger.getLogger(CaptureSupervisor.class);
    private static final Duration ROUND = Duration.ofSeconds(1);

    /** The pause while nothing is captured. A new model ends it at once. */
    private static final Duration IDLE_ROUND = Duration.ofSeconds(30);

    private static final Duration SHUTDOWN = Duration.ofSeconds(5);

    private final ExecutorService threads = Executors.newCachedThreadPool(BasicThreadFactory.builder()
            .namingPattern("capture-%d")
            .daemon(true)
            .build());
    private final Set<String> running = ConcurrentHashMap.newKeySet();

    private final CurrentModel models;
    private final CaptureStore captures;
    private final CaptureRunner runner;
    private final SlotDropper dropper;

    CaptureSupervisor(CurrentModel models, CaptureStore captures, CaptureRunner runner, SlotDropper dropper) {
        this.models = models;
        this.captures = captures;
        this.runner = runner;
        this.dropper = dropper;
    }

    void start(@Observes StartupEvent event) {
        // The drivers read and print times in the JVM's zone, in which an hour a year may not exist.
        TimeZone.setDefault(TimeZone.getTimeZone(ZoneOffset.UTC));
        repeat("following the captured databases", this::tryToOwnSources);
        repeat("dropping replication slots", () -> {
            int version = models.atLeast(0).version();
            // Ask this before looking for slots: a capture abandons its slot just before it ends.
            boolean capturing = !running.isEmpty()
                    || !SourceImports.bySource(models.atLeast(0)).isEmpty();
            boolean left = dropper.dropNext();
            models.awaitAfter(version, capturing || left ? ROUND : IDLE_ROUND);
        });
    }

    void stop(@Observes ShutdownEvent event) throws InterruptedException {
        threads.shutdownNow();
        threads.awaitTermination(SHUTDOWN.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void repeat(String what, Retry.Work round) {
        threads.execute(VitalThreads.watched(what, () -> {
            while (!threads.isShutdown()) {
                Retry.untilDone(what, round);
            }
        }));
    }

    private void tryToOwnSources() throws InterruptedException {
        Model model = models.atLeast(0);
        Set<String> sources = new HashSet<>(captures.sources());
        sources.addAll(SourceImports.bySource(model).keySet());
        for (String source : sources) {
            if (running.add(source)) {
                threads.execute(() -> own(source));
            }
        }
        models.awaitAfter(model.version(), sources.isEmpty() ? IDLE_ROUND : ROUND);
    }

    private void own(String source) {
        try {
            var lock = captures.own(source);
            if (lock.isPresent()) {
                try (var owned = lock.get()) {
                    runner.run(owned);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (Exception e) {
            if (!threads.isShutdown()) {
                LOG.warnf("this worker gives up the source '%s' for now: %s", source, Failures.summary(e));
            }
        } finally {
            running.remove(source);
        }
    }
}
