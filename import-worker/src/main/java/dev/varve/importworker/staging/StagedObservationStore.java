package dev.varve.importworker.staging;

import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.Origin;
import dev.varve.fold.observation.SnapshotWindow;
import dev.varve.fold.observation.Truncation;
import dev.varve.platform.database.CopyWriter;
import dev.varve.platform.database.GrantStore;
import dev.varve.platform.staging.StagingViewStore;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;

/**
 * Creates and writes an entity's table of observations, {@code stg.observation_<id>}, and writes its truncations. The
 * load service reads them through {@link StagingViewStore}.
 */
public final class StagedObservationStore {
    /** Matches a business key that has a part with a space at its end, as the first release stored {@code char(n)}. */
    public static final String PADDED_KEY = "key ~ ' (\\||$)'";

    private final Handle handle;
    private final int entity;
    private final String table;
    private final String truncationTable;

    private StagedObservationStore(Handle handle, int entity, String table, String truncationTable) {
        this.handle = handle;
        this.entity = entity;
        this.table = table;
        this.truncationTable = truncationTable;
    }

    static StagedObservationStore of(Handle handle, int entity) {
        return new StagedObservationStore(handle, entity, observations(entity), "stg.truncation");
    }

    /** See {@link OutputWriter#toTemporaryTables}. */
    static StagedObservationStore temporary(Handle handle, int entity) {
        return new StagedObservationStore(handle, entity, "pg_temp.observation", "pg_temp.standing_truncation");
    }

    /** The name of the entity's table. */
    public static String observations(int entity) {
        return "stg.observation_" + entity;
    }

    /** Whether the entity's table exists, which it does from its first batch on. */
    public static boolean hasObservations(Handle handle, int entity) {
        return handle.select(
                        "SELECT EXISTS (SELECT FROM pg_tables WHERE schemaname = 'stg' AND tablename = ?)",
                        "observation_" + entity)
                .mapTo(boolean.class)
                .one();
    }

    /**
     * Gives the entity an empty table, and returns whether it had to create one. That is left to the first batch since
     * COPY FREEZE works only on a table that is new in the transaction.
     */
    static boolean prepareFirstBatch(Handle transaction, int entity) {
        if (hasObservations(transaction, entity)) {
            // A dump that an earlier release took during a fill may have that batch's rows without the batch.
            transaction.execute("DELETE FROM " + observations(entity));
            return false;
        }
        transaction.execute("""
                CREATE TABLE stg.observation_%1$d (
                    batch     bigint NOT NULL,
                    micros    bigint,
                    "offset"  bigint NOT NULL,
                    import_id int NOT NULL,
                    lane      int NOT NULL,
                    kind      smallint NOT NULL,
                    lifts     boolean NOT NULL,
                    digest    uuid,
                    key       text COLLATE "C" NOT NULL,
                    position  bytea,
                    "values"  bytea,
                    origin    bytea);
                ALTER TABLE stg.observation_%1$d REPLICA IDENTITY FULL;
                CREATE VIEW stg.observations_%1$d AS SELECT * FROM stg.observation_%1$d""".formatted(entity));
        GrantStore.complete(transaction, "stg");
        return true;
    }

    /** Comes after the first batch's rows, since building the index once is far cheaper than keeping it up. */
    void createIndex() {
        // Every page will take more rows soon, and looking for equal keys would cost more than it saves.
        handle.execute("CREATE INDEX ON " + table + " (key) WITH (fillfactor = 70, deduplicate_items = off)");
    }

    void drop() {
        handle.execute("DROP TABLE IF EXISTS " + table + " CASCADE");
    }

    void copy(long batch, Iterator<Observation> observations) {
        if (observations.hasNext()) {
            CopyWriter.copy(handle, table, rows(batch, observations));
        }
    }

    /** Uses COPY FREEZE, so that PostgreSQL need not rewrite the pages later. The table must be new in the transaction. */
    void fill(long batch, Iterator<Observation> observations) {
        CopyWriter.fill(handle, table, rows(batch, observations));
    }

    private static Consumer<CopyWriter> rows(long batch, Iterator<Observation> observations) {
        return copy -> {
            while (observations.hasNext()) {
                Observation observation = observations.next();
                copy.row()
                        .bigint(batch)
                        .nullableBigint(observation.time())
                        .bigint(observation.offset())
                        .integer(observation.importId())
                        .integer(observation.partition())
                        .smallint(observation.kind().code())
                        .bool(observation.lifts())
                        .uuid(observation.digest())
                        .text(observation.key())
                        .bytea(observation.position())
                        .bytea(observation.values())
                        .bytea(Origin.toBytes(observation.origin()));
            }
        };
    }

    void addTruncations(long batch, List<Truncation> truncations) {
        if (truncations.isEmpty()) {
            return;
        }
        CopyWriter.copy(
                handle,
                "%s (entity, batch, %s)".formatted(truncationTable, StagingViewStore.TRUNCATION_COLUMNS),
                copy -> truncations.forEach(truncation -> copy.row()
                        .integer(entity)
                        .bigint(batch)
                        .integer(truncation.importId())
                        .bigint(truncation.time())
                        .integer(truncation.partition())
                        .bigint(truncation.offset())
                        .bytea(truncation.position())
                        .bytea(Origin.toBytes(truncation.origin()))
                        .bytea(SnapshotWindow.toBytes(truncation.snapshot()))));
    }
}
