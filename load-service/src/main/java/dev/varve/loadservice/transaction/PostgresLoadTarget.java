package dev.varve.loadservice.transaction;

import dev.varve.fold.refold.ChangeBatch;
import dev.varve.fold.refold.DeferredKeys;
import dev.varve.fold.refold.LoadTarget;
import dev.varve.fold.refold.RefoldLimits;
import dev.varve.fold.refold.RepairQueue;
import dev.varve.loadservice.table.DeferredKeyTable;
import dev.varve.loadservice.table.RepairQueueTable;
import dev.varve.loadservice.table.RowReadStore;
import dev.varve.loadservice.table.RowWriteStore;
import dev.varve.model.Entity;
import dev.varve.model.Settings;
import dev.varve.platform.staging.StagingViewStore;
import dev.varve.platform.table.EntityTable;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;

/** Gives the pure refold the entity tables of a transaction that holds their locks. */
public final class PostgresLoadTarget implements LoadTarget {
    private final Handle handle;
    private final EntityStateTable entities;
    private final Settings settings;
    private final long job;
    private final Predicate<Entity> listsChangedRows;
    private final int keysAtATime;
    private final RepairQueue repairs;
    private final Map<Integer, RowWriteStore> writers = new HashMap<>();

    /** {@code listsChangedRows} says for which entities the written rows are noted, for mirrors and readers. */
    public PostgresLoadTarget(
            LoadTransaction transaction,
            Settings settings,
            long job,
            RefoldLimits limits,
            Predicate<Entity> listsChangedRows) {
        this.listsChangedRows = listsChangedRows;
        this.handle = transaction.handle();
        this.entities = transaction.entities();
        this.settings = settings;
        this.job = job;
        this.keysAtATime = limits.keys();
        this.repairs = new RepairQueueTable(handle, settings, keysAtATime);
    }

    @Override
    public RowReadStore rows(Entity entity) {
        return new RowReadStore(handle, new EntityTable(entity, settings));
    }

    @Override
    public StagingViewStore loadedStaging(Entity entity) {
        return StagingViewStore.after(handle, entity.id(), entities.loadedBatch(entity.id()));
    }

    @Override
    public Supplier<ChangeBatch> writer(Entity entity) {
        return writeStore(entity)::newBatch;
    }

    /** One for each entity, so that all rows which this target writes there have one load time. */
    public RowWriteStore writeStore(Entity entity) {
        EntityTable table = new EntityTable(entity, settings);
        return writers.computeIfAbsent(
                entity.id(),
                id -> new RowWriteStore(
                        handle, table, job, entities.nextUpdateTime(table), listsChangedRows.test(entity)));
    }

    /** A row that was inserted by hand may have a higher key than the counter. */
    @Override
    public long lastSurrogateKey(Entity entity) {
        return Math.max(entities.lastSurrogateKey(entity.id()), rows(entity).highestSurrogateKey());
    }

    @Override
    public void saveLastSurrogateKey(Entity entity, long surrogateKey) {
        entities.saveLastSurrogateKey(entity.id(), surrogateKey);
    }

    @Override
    public RepairQueue repairs() {
        return repairs;
    }

    @Override
    public DeferredKeys newDeferredKeys() {
        return new DeferredKeyTable(handle, keysAtATime);
    }
}
