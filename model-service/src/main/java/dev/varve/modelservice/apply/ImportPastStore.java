package dev.varve.modelservice.apply;

import com.google.common.collect.Sets;
import dev.varve.model.ColumnUse;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Model;
import dev.varve.model.Property;
import dev.varve.model.plan.ImportPast;
import dev.varve.model.plan.StagedKeys;
import dev.varve.model.retype.StagedValues;
import dev.varve.model.value.EventEncoding;
import dev.varve.modelservice.database.ModelDatabase;
import dev.varve.platform.staging.StagingViewStore;
import jakarta.inject.Singleton;
import java.util.Set;

/** Tells the planner what the imports have read, so that it can see whether a change might split histories or lose values. */
@Singleton
class ImportPastStore {
    private final ModelDatabase database;
    private final DatabaseChecks sources;
    private final SourceEncodings encodings;

    ImportPastStore(ModelDatabase database, DatabaseChecks sources, SourceEncodings encodings) {
        this.encodings = encodings;
        this.database = database;
        this.sources = sources;
    }

    /** It looks nothing up until the planner asks. */
    ImportPast under(Model current) {
        return new ImportPast() {
            @Override
            public StagedKeys stagedKeys(Entity entity, Import anImport) {
                return ImportPastStore.this.stagedKeys(entity, anImport);
            }

            @Override
            public boolean hasErasedKeys(Entity entity) {
                String sql =
                        "SELECT EXISTS (SELECT FROM stg.batches WHERE entity = ? AND kind = 'ERASURE' AND NOT dry_run)";
                return database.canRead("stg.batches") && database.one(sql, boolean.class, entity.id());
            }

            @Override
            public StagedValues stagedValues(Entity entity, Property property) {
                return ImportPastStore.this.stagedValues(entity, property);
            }

            @Override
            public EventEncoding encodingOf(Import anImport, ColumnUse.Candidate column) {
                return encodings.of(current, anImport, column);
            }

            @Override
            public Set<String> lostColumns(Entity entity, Import anImport) {
                return Sets.union(columnsStoppedFor(anImport), sources.missingColumns(current, entity, anImport));
            }
        };
    }

    private StagedValues stagedValues(Entity entity, Property property) {
        if (!database.canRead("stg.observations_" + entity.id())) {
            return StagedValues.NONE;
        }
        return use -> database.jdbi()
                .useHandle(handle -> StagingViewStore.latest(handle, entity.id())
                        .values(entity, property)
                        .forEach(use));
    }

    private Set<String> columnsStoppedFor(Import anImport) {
        String sql = "SELECT name FROM stg.lost_columns WHERE import_id = ?";
        return Set.copyOf(database.listIfReadable("stg.lost_columns", sql, String.class, anImport.id()));
    }

    private StagedKeys stagedKeys(Entity entity, Import anImport) {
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
