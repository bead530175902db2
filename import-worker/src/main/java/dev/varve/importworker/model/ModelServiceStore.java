package dev.varve.importworker.model;

import dev.varve.importworker.staging.StagingDatabase;
import jakarta.inject.Singleton;

/** Reads the model service's views: the current version of the model, and the messages in its outbox. */
@Singleton
public class ModelServiceStore {
    private final StagingDatabase database;

    ModelServiceStore(StagingDatabase database) {
        this.database = database;
    }

    public int currentVersion() {
        return database.jdbi()
                .withHandle(handle -> handle.createQuery("SELECT version FROM model.current_version")
                        .mapTo(int.class)
                        .one());
    }
}
