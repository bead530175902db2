package dev.varve.loadservice.transaction;

import dev.varve.loadservice.table.SchemaStore;
import dev.varve.model.Entity;
import java.util.List;
import org.jdbi.v3.core.Handle;

/**
 * The table {@code cor.table_state}, which says for every past clock time what an entity's table showed then. {@code
 * varve rows --known-at} folds staging by it.
 */
public final class TableStateTable {
    private final LoadTransaction transaction;
    private final Handle handle;

    public TableStateTable(LoadTransaction transaction) {
        this.transaction = transaction;
        this.handle = transaction.handle();
    }

    /**
     * Notes that those tables show their loaded batches from now on. Call it last in a transaction that holds their
     * locks, since the time stands for that of the commit.
     */
    public void add(List<Entity> entities, int modelVersion) {
        // At the commit, checking a large load's foreign keys would come between this time and the table's readers.
        new SchemaStore(handle).checkDeferredConstraints();
        for (Entity entity : entities) {
            long batch = transaction.entities().loadedBatch(entity.id());
            handle.createUpdate("""
                            INSERT INTO cor.table_state (entity, since, batch, model_version, gap)
                            SELECT :entity, greatest(clock_timestamp(), max(since) + interval '1 microsecond'),
                                   :batch, :version, CASE WHEN :passed THEN 'HELD_EVENTS' END
                            FROM cor.table_state WHERE entity = :entity""")
                    .bind("entity", entity.id())
                    .bind("batch", batch)
                    .bind("version", modelVersion)
                    .bind("passed", batch > 0 && hasPassedHeldEvents(entity, batch))
                    .execute();
        }
    }

    /**
     * A load that passes held events folds them into its own keys only. Until their release is loaded, the table is
     * therefore no fold of staging.
     */
    private boolean hasPassedHeldEvents(Entity entity, long batch) {
        return handle.select("""
                        SELECT EXISTS (SELECT FROM stg.held_batches
                                       WHERE entity = ? AND first_batch <= ? AND (released_by IS NULL OR released_by > ?))""", entity.id(), batch, batch)
                .mapTo(boolean.class)
                .one();
    }
}
