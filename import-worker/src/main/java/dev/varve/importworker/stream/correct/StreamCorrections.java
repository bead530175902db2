package dev.varve.importworker.stream.correct;

import dev.varve.importworker.staging.Staging;
import dev.varve.importworker.staging.StagingDatabase;
import dev.varve.model.Entity;
import dev.varve.model.Import;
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
    public StreamCorrection begin(Entity entity, List<Import> imports) {
        StreamCorrection correction = new StreamCorrection(database.jdbi().open(), staging, entity, imports);
        try {
            correction.prepare();
            return correction;
        } catch (RuntimeException e) {
            correction.close();
            throw e;
        }
    }
}
