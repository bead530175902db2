package dev.varve.e2e.simulation.inprocess;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.varve.e2e.simulation.driver.Driver;
import dev.varve.fold.observation.StagedBatch;
import dev.varve.fold.refold.CascadingRefold;
import dev.varve.fold.refold.ChangeBatch;
import dev.varve.fold.refold.DeferredKeys;
import dev.varve.fold.refold.EntityRefold;
import dev.varve.fold.refold.LoadFindings;
import dev.varve.fold.refold.LoadTarget;
import dev.varve.fold.refold.ObservationSource;
import dev.varve.fold.refold.RefoldLimits;
import dev.varve.fold.refold.RepairQueue;
import dev.varve.fold.schema.Migration;
import dev.varve.fold.schema.SchemaChange;
import dev.varve.fold.version.SurrogateKeys;
import dev.varve.loadservice.load.FoldCheckpointCache;
import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.model.Relationship;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Stands in for the database under the load service: every entity's staging and table, and the loads between them. */
final class MemoryWarehouse implements LoadTarget, RepairQueue {
    private final RefoldLimits limits;

    // All by entity id.
    private final Map<Integer, MemoryStaging> stagings = new HashMap<>();
    private final Map<Integer, Long> loadedBatches = new HashMap<>();
    private final Map<Integer, Set<String>> repairs = new HashMap<>();
    private Map<Integer, MemoryTable> tables = new HashMap<>();

    private final FoldCheckpointCache checkpoints = new FoldCheckpointCache();
    private Model model = Model.EMPTY;
    private long transaction;
    private final Set<Long> migrations = new HashSet<>();

    MemoryWarehouse(RefoldLimits limits) {
        this.limits = limits;
    }

    Model model() {
        return model;
    }

    RefoldLimits limits() {
        return limits;
    }

    Driver.Changes changes(Entity entity) {
        Set<Long> all = rows(entity).transactions();
        int migrated = Sets.intersection(all, migrations).size();
        return new Driver.Changes(all.size() - migrated, migrated);
    }

    /** By entity id, the last batch that its table shows. */
    Map<Integer, Long> loadedBatches() {
        return Map.copyOf(loadedBatches);
    }

    MemoryStaging staging(Entity entity) {
        return stagings.computeIfAbsent(entity.id(), id -> new MemoryStaging());
    }

    /** Loads the entity's waiting batches of events, all in one transaction. */
    void loadEvents(Entity entity) {
        List<StagedBatch> events = waiting(entity).stream()
                .filter(batch -> batch.kind() == StagedBatch.Kind.EVENTS)
                .toList();
        if (!events.isEmpty()) {
            commit(entity, events);
        }
    }

    /** Loads the job whose batch was staged last, after any events that wait before it. */
    LoadFindings loadJob(Entity entity, boolean dryRun) {
        loadEvents(entity);
        if (!dryRun) {
            return commit(entity, waiting(entity));
        }
        Map<Integer, MemoryTable> committed = tables;
        tables = new HashMap<>(Maps.transformValues(committed, MemoryTable::copy));
        LoadFindings findings = load(entity, waiting(entity));
        tables = committed;
        staging(entity).dropLastBatch();
        return findings;
    }

    /** Batches that wait for their load stay where they are, and are later folded under the new model. */
    void migrate(Model next) {
        Migration migration = new Migration(model, next);
        migrations.add(++transaction);
        for (SchemaChange change : migration.beforeRefold()) {
            int entity = change.table().entity().id();
            if (change instanceof SchemaChange.CreateTable) {
                tables.put(entity, new MemoryTable(change.table()));
            } else if (change instanceof SchemaChange.AlterTable alter) {
                tables.get(entity).alter(alter, transaction);
            }
        }
        model = next;
        new CascadingRefold(this, model, SurrogateKeys.Occasion.NEW_MODEL, limits)
                .migrate(
                        migration,
                        refold -> refold.refold(
                                staging(refold.findings().entity()).allKeys(), null));
    }

    private LoadFindings commit(Entity entity, List<StagedBatch> batches) {
        LoadFindings findings = load(entity, batches);
        loadedBatches.put(entity.id(), Iterables.getLast(batches).number());
        return findings;
    }

    private LoadFindings load(Entity entity, List<StagedBatch> batches) {
        transaction++;
        StagedBatch last = Iterables.getLast(batches);
        CascadingRefold cascade = new CascadingRefold(this, model, SurrogateKeys.Occasion.NEW_OBSERVATIONS, limits);
        EntityRefold refold =
                cascade.begin(entity, staging(entity).asOf(last.number()), new LoadFindings(entity, last));
        FoldCheckpointCache.Run run = checkpoints.takeRun(model, entity, batches);
        refold.refold(staging(entity).keysToFold(batches), run);
        if (run != null) {
            run.handBack(last.number());
        }
        cascade.finish(refold);
        return refold.findings();
    }

    private List<StagedBatch> waiting(Entity entity) {
        return staging(entity).batchesAfter(loadedBatches.getOrDefault(entity.id(), 0L));
    }

    @Override
    public MemoryTable rows(Entity entity) {
        return tables.get(entity.id());
    }

    @Override
    public ObservationSource loadedStaging(Entity entity) {
        return staging(entity).asOf(loadedBatches.getOrDefault(entity.id(), 0L));
    }

    @Override
    public Supplier<ChangeBatch> writer(Entity entity) {
        return () -> rows(entity).newBatch(transaction);
    }

    @Override
    public long lastSurrogateKey(Entity entity) {
        return rows(entity).lastSurrogateKey;
    }

    @Override
    public void saveLastSurrogateKey(Entity entity, long surrogateKey) {
        rows(entity).lastSurrogateKey = surrogateKey;
    }

    @Override
    public DeferredKeys newDeferredKeys() {
        return new MemoryDeferredKeys(limits.keys());
    }

    @Override
    public RepairQueue repairs() {
        return this;
    }

    @Override
    public void add(Entity child, Entity parent, List<String> parentKeys) {
        for (Relationship relationship : child.relationships()) {
            if (relationship.to().equals(parent.slug())) {
                queued(child).addAll(rows(child).keysReferringTo(relationship, parentKeys));
            }
        }
    }

    @Override
    public boolean holds(Entity entity) {
        return !queued(entity).isEmpty();
    }

    @Override
    public void drain(Entity entity, Consumer<List<String>> refold) {
        while (holds(entity)) {
            List<String> next = queued(entity).stream().limit(limits.keys()).toList();
            next.forEach(queued(entity)::remove);
            refold.accept(next);
        }
    }

    private Set<String> queued(Entity entity) {
        return repairs.computeIfAbsent(entity.id(), id -> new LinkedHashSet<>());
    }
}
