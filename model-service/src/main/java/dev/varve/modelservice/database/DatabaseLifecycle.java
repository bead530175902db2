package dev.varve.modelservice.database;

import dev.varve.platform.database.GrantStore;
import dev.varve.platform.job.StaleSessionReaper;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;

/** Prepares the schema {@code model} when the service starts, and runs the threads that work on it until it stops. */
@Singleton
class DatabaseLifecycle {
    private final ModelDatabase database;
    private final ModelOutboxStore outbox;
    private final StaleSessionReaper reaper;

    DatabaseLifecycle(ModelDatabase database, ModelOutboxStore outbox) {
        this.database = database;
        this.outbox = outbox;
        this.reaper = new StaleSessionReaper(database.jdbi());
    }

    void start(@Observes StartupEvent event) throws InterruptedException {
        reaper.start();
        GrantStore.atStart(database.jdbi(), "model");
        outbox.start();
    }

    void stop(@Observes ShutdownEvent event) {
        outbox.close();
        reaper.close();
    }
}
