package dev.varve.loadservice.migration;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.varve.fold.refold.CascadingRefold;
import dev.varve.fold.refold.EntityRefold;
import dev.varve.fold.refold.LoadFindings;
import dev.varve.fold.refold.RefoldLimits;
import dev.varve.fold.schema.Alteration;
import dev.varve.fold.schema.Migration;
import dev.varve.fold.schema.SchemaChange;
import dev.varve.fold.version.SurrogateKeys;
import dev.varve.loadservice.table.IndexStore;
import dev.varve.loadservice.table.KeyListStore;
import dev.varve.loadservice.table.SchemaStore;
import dev.varve.loadservice.table.UnresolvedReferenceStore;
import dev.varve.loadservice.transaction.EntityLocks;
import dev.varve.loadservice.transaction.LoadLogWriter;
import dev.varve.loadservice.transaction.LoadTransaction;
import dev.varve.loadservice.transaction.PostgresLoadTarget;
import dev.varve.loadservice.transaction.TableStateTable;
import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.model.findings.KeyChanges;
import dev.varve.platform.staging.StagingViewStore;
import dev.varve.platform.table.EntityTable;
import dev.varve.protocol.message.JobReport;
import dev.varve.protocol.message.JobState;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jdbi.v3.core.Handle;

/** Applies one {@link Migration} to PostgreSQL: alters the tables, refolds their keys and writes their load logs. */
final class TableMigration {
    private final LoadTransaction transaction;
    private final Handle handle;
    private final Model next;
    private final Migration migration;
    private final long job;
    private final RefoldLimits limits;
    private final Set<Integer> altered;
    private final PostgresLoadTarget target;

    TableMigration(LoadTransaction transaction, Model next, long job, RefoldLimits limits) {
        this.transaction = transaction;
        this.handle = transaction.handle();
        this.next = next;
        this.migration = new Migration(transaction.appliedModel().read(), next);
        this.job = job;
        this.limits = limits;
        this.altered = migration.alteredEntities();
        // An alteration changes rows that no list would name. With no list at all, mirrors and readers take the whole
        // table.
        this.target = new PostgresLoadTarget(
                transaction,
                next.settings(),
                job,
                limits,
                entity -> next.isFollowed(entity) && !altered.contains(entity.id()));
    }

    /** Returns the report that ends the job. */
    JobReport run() {
        transaction.entities().lock(EntityLocks.forMigration(migration));
        ConversionRecheck conversions = new ConversionRecheck(handle, migration);
        conversions.run();
        LoadLogWriter logs = new LoadLogWriter(transaction, next.version(), job);
        Map<Integer, DroppedVersionStore.Dropped> dropped = prepareToDropVersions();

        SchemaStore schema = new SchemaStore(handle);
        schema.change(migration.beforeRefold());
        transaction.appliedModel().save(next);
        transaction.entities().matchModel(next);
        new DeletedCopyTable(handle).note(migration);
        Map<Integer, LoadFindings> refolded = Maps.uniqueIndex(
                new CascadingRefold(target, next, SurrogateKeys.Occasion.NEW_MODEL, limits)
                        .migrate(migration, this::refoldAllKeys),
                findings -> findings.entity().id());
        schema.change(migration.afterRefold());
        conversions.run();

        long written =
                refolded.values().stream().mapToLong(LoadFindings::written).sum();
        KeyChanges keys = KeyChanges.NONE;
        for (Entity entity : next.graph().parentsFirst()) {
            LoadFindings findings = refolded.getOrDefault(entity.id(), new LoadFindings(entity, null));
            DroppedVersionStore.Dropped versions = dropped.get(entity.id());
            if (versions != null) {
                findings.countRemovedBeforeRefold(versions.count(), versions.firstSurrogateKeys());
            }
            if (altered.contains(entity.id()) || migration.refolds(entity) || findings.written() > 0) {
                logs.logMigration(findings, altered.contains(entity.id()));
                keys = keys.plus(findings.keyChanges());
            }
        }
        Set<Integer> changed = Sets.union(migration.changedEntities(), refolded.keySet());
        new TableStateTable(transaction)
                .add(
                        next.entities().stream()
                                .filter(entity -> changed.contains(entity.id()))
                                .toList(),
                        next.version());
        String detail = "model version " + next.version() + (written == 0 ? "" : "; " + written + " rows written");
        return new JobReport(job, JobState.SUCCEEDED, detail, null, null, keys);
    }

    /** By entity id, the rows that {@link Alteration.RemoveLaterVersions} is about to delete. */
    private Map<Integer, DroppedVersionStore.Dropped> prepareToDropVersions() {
        Map<Integer, DroppedVersionStore.Dropped> dropped = new HashMap<>();
        for (SchemaChange change : migration.beforeRefold()) {
            if (change instanceof SchemaChange.AlterTable alter
                    && alter.alterations().contains(new Alteration.RemoveLaterVersions())) {
                dropped.put(
                        alter.table().entity().id(),
                        new DroppedVersionStore(handle, new EntityTable(alter.before())).prepare());
            }
        }
        return dropped;
    }

    private void refoldAllKeys(EntityRefold refold) {
        Entity entity = refold.findings().entity();
        EntityTable table = new EntityTable(entity, next.settings());
        StagingViewStore staging = target.loadedStaging(entity);
        if (staging.lastBatch() > 0) {
            new IndexStore(handle, table).buildMissing();
        }
        new KeyListStore(handle, table, staging, limits.keys())
                .all()
                .forEachRemaining(keys -> refold.refold(keys, null));
        new UnresolvedReferenceStore(handle, table).recount(job);
    }
}
