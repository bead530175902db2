package dev.varve.platform.health;

import io.quarkus.runtime.StartupEvent;
import jakarta.annotation.Priority;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.Initialized;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.interceptor.Interceptor;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Ends a service on SIGTERM while it still waits for its servers. Quarkus would first let the start finish. */
@Singleton
class EarlyStop {
    private static final int TERMINATED = 143;

    private volatile boolean started;

    void starting(@Observes @Initialized(ApplicationScoped.class) Object event) {
        // Delayed, so that a start that has failed exits with its own status.
        Runnable later =
                () -> CompletableFuture.delayedExecutor(2, TimeUnit.SECONDS).execute(this::haltUnlessStarted);
        Runtime.getRuntime().addShutdownHook(new Thread(later, "early-stop"));
    }

    void started(@Observes @Priority(Interceptor.Priority.PLATFORM_AFTER) StartupEvent event) {
        started = true;
    }

    private void haltUnlessStarted() {
        if (!started) {
            Runtime.getRuntime().halt(TERMINATED);
        }
    }
}
