package dev.varve.importworker.model;

import dev.varve.importworker.staging.StagingDatabase;
import dev.varve.platform.outbox.OutboxRecord;
import dev.varve.protocol.message.Message;
import dev.varve.protocol.message.Topic;
import jakarta.inject.Singleton;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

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

    /** The model service's message for which a record stands: see {@link OutboxRecord#read}. */
    public <T extends Message> Optional<T> message(
            Topic topic, @Nullable String record, Class<T> type, OutboxRecord.JobEnder ender)
            throws InterruptedException {
        return OutboxRecord.read(database.jdbi(), topic, record, type, ender);
    }
}
