package dev.varve.modelservice.apply;

import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.plan.StagedKeys;
import dev.varve.modelservice.database.ModelDatabase;
import jakarta.inject.Singleton;

/** Tells the planner whether an import has staged any keys, since changing how it reads them would split histories. */
@Singleton
class StagedKeyStore {
    private final ModelDatabase database;

    StagedKeyStore(ModelDatabase database) {
        this.database = database;
    }

    StagedKeys stagedKeys(Entity entity, Import anImport) {
        if (!hasStaged(entity, anImport)) {
            return StagedKeys.NONE;
        }
        String respelled = "SELECT EXISTS (SELECT FROM stg.respelling_imports WHERE import_id = ?)";
        return database.canRead("stg.respelling_imports") && !database.one(respelled, boolean.class, anImport.id())
                ? StagedKeys.PLAIN
                : StagedKeys.RESPELLED;
    }

    /** Whether the import has brought any history: a file that was no dry run, or events that were not all rejected. */
    private boolean hasStaged(Entity entity, Import anImport) {
        String observations = "stg.observations_" + entity.id();
        String sql = """
                SELECT EXISTS (SELECT FROM stg.stream_states WHERE import_id = ? AND last_batch > 0) AND EXISTS (SELECT FROM %s)
                    OR EXISTS (SELECT FROM stg.file_jobs f JOIN stg.batches b ON (b.entity, b.number) = (f.entity, f.batch)
                               WHERE f.entity = ? AND import_id = ? AND NOT dry_run)""".formatted(observations);
        return database.canRead(observations)
                && database.one(sql, boolean.class, anImport.id(), entity.id(), anImport.id());
    }
}
