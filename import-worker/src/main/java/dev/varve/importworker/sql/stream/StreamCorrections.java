package dev.varve.importworker.sql.stream;

import dev.varve.core.model.Entity;
import dev.varve.core.model.Import;
import dev.varve.importworker.sql.Staging;
import dev.varve.importworker.sql.StagingDatabase;
import jakarta.inject.Singleton;
import java.util.List;

/** Begins corrections of what streams have staged. */
@Singleton
public class StreamCorrections {
    private final StagingDatabase database;
    private final Staging staging;

    StreamCorrections(StagingDatabase database, Staging staging) {
        this.database = database;
        this.staging = staging;
    }

    /** The imports stand still until the correction is closed. */
    public StreamCorrection begin(Entity entity, List<Import> feeds) {
        StreamCorrection correction = new StreamCorrection(database.jdbi().open(), staging, entity, feeds);
        try {
            correction.prepare();
            return correction;
        } catch (RuntimeException e) {
            correction.close();
            throw e;
        }
    }
}
