package dev.varve.loadservice.load;

import dev.varve.fold.observation.StagedBatch;
import dev.varve.fold.refold.CascadingRefold;
import dev.varve.fold.refold.Checkpoints;
import dev.varve.fold.refold.Difference;
import dev.varve.fold.refold.EntityRefold;
import dev.varve.fold.refold.LoadFindings;
import dev.varve.fold.refold.LoadTarget;
import dev.varve.fold.refold.Refold;
import dev.varve.fold.refold.RefoldLimits;
import dev.varve.fold.version.SurrogateKeys;
import dev.varve.loadservice.table.ChangedRowTable;
import dev.varve.loadservice.table.IndexStore;
import dev.varve.loadservice.table.KeyListStore;
import dev.varve.loadservice.table.RowReadStore;
import dev.varve.loadservice.table.SchemaStore;
import dev.varve.loadservice.table.UnresolvedReferenceStore;
import dev.varve.loadservice.transaction.LoadLogTable;
import dev.varve.loadservice.transaction.LoadLogWriter;
import dev.varve.loadservice.transaction.LoadTransaction;
import dev.varve.loadservice.transaction.PostgresLoadTarget;
import dev.varve.loadservice.transaction.TableStateTable;
import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.platform.concurrent.ReadAhead;
import dev.varve.platform.erasure.KeyQuoteStore;
import dev.varve.platform.erasure.PlannerStatisticsStore;
import dev.varve.platform.staging.StagingViewStore;
import dev.varve.platform.table.EntityTable;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * The load of some batches into their entity's table, with the repairs of its descendants and the load logs.
 *
 * @param transaction holds the locks of {@link EntityLocks#forLoad}
 * @param batches several only if they are consecutive batches of one stream
 */
record BatchLoad(
        LoadTransaction transaction, Model model, Entity entity, List<StagedBatch> batches, RefoldLimits limits) {

    StagedBatch first() {
        return batches.get(0);
    }

    StagedBatch last() {
        return batches.get(batches.size() - 1);
    }

    EntityTable table() {
        return new EntityTable(entity, model.settings());
    }

    IndexStore indexes() {
        return new IndexStore(transaction.handle(), table());
    }

    /** Staging as of the last batch, through the transaction. */
    StagingViewStore staging() {
        return stagingThrough(transaction.handle());
    }

    Iterator<List<String>> keys(Handle handle, StagingViewStore staging) {
        return new KeyListStore(handle, table(), staging, limits.keys()).of(batches);
    }

    /**
     * Builds the indexes that the table lacks, and returns whether it has built any. The caller must then commit before
     * it loads, so that the second connection sees them. A large first file's load builds them afterwards instead.
     */
    boolean buildIndexesFirst() {
        IndexStore indexes = indexes();
        if (indexes.complete() || (last().scope() == StagedBatch.Scope.SOLE && needsNoStoredRows())) {
            return false;
        }
        indexes.buildMissing();
        return true;
    }

    /** Loads the batches, marks them as loaded and logs that. A dry run's changes to the tables are rolled back. */
    void run(FoldCheckpointCache checkpoints) {
        LoadLogWriter logs = new LoadLogWriter(transaction, model.version(), last().job());
        LoadFindings findings = new LoadFindings(entity, last());
        List<LoadFindings> repairs = last().dryRun()
                ? transaction.rolledBack(() -> refoldAndRepair(findings, checkpoints))
                : refoldAndRepair(findings, checkpoints);
        transaction.entities().markLoaded(entity.id(), last().number());
        if (!new PendingBatchStore(transaction.handle(), entity.id()).isRehearsal(last())) {
            logs.logLoad(batches, findings, repairs);
        }
        if (!last().dryRun()) {
            List<Entity> written = Stream.concat(Stream.of(findings), repairs.stream())
                    .map(LoadFindings::entity)
                    .toList();
            new TableStateTable(transaction).add(written, model.version());
        }
    }

    /** How many erasures the tables of the entity's descendants have had. */
    long erasuresOfDescendants() {
        List<Entity> withDescendants = model.graph().withDescendants(entity);
        return withDescendants.size() == 1
                ? 0
                : PendingBatchStore.loadedErasures(
                        transaction.handle(), withDescendants.subList(1, withDescendants.size()));
    }

    /** Loads only those keys from that staging, to see whether PostgreSQL takes their rows. */
    void tryKeys(List<String> keys, StagingViewStore staging) {
        CascadingRefold cascade = cascade(newTarget());
        EntityRefold refold = cascade.begin(entity, staging, new LoadFindings(entity, last()));
        refold.refold(keys, null);
        cascade.finish(refold);
        new SchemaStore(transaction.handle()).checkDeferredConstraints();
    }

    /** Returns the findings of the repaired descendants. */
    private List<LoadFindings> refoldAndRepair(LoadFindings findings, FoldCheckpointCache cache) {
        StagedBatch.Kind kind = last().kind();
        StagingViewStore staging = staging();
        PostgresLoadTarget target = newTarget();
        CascadingRefold cascade = cascade(target);
        EntityRefold refold = cascade.begin(entity, staging, findings);
        if (kind == StagedBatch.Kind.CHECK && target.writeStore(entity).restoreUnknown()) {
            findings.countRestoredUnknownMember();
        }
        if (kind == StagedBatch.Kind.ADOPTION) {
            refold.reserveSurrogateKeys(staging.highestAdoptedKey());
        }

        boolean erasesInputs =
                !last().dryRun() && new PendingBatchStore(transaction.handle(), entity.id()).hasInputErasure();
        if (erasesInputs) {
            cache.discard(entity.id());
        }
        FoldCheckpointCache.Run checkpoints = cache.takeRun(model, entity, batches);
        if (kind == StagedBatch.Kind.ERASURE) {
            erase(refold, staging, target.rows(entity));
        } else if (last().scope() == StagedBatch.Scope.SOLE) {
            loadFirstFile(refold, staging);
        } else {
            pipeline(refold, staging, checkpoints, (folding, handle, seen) -> folding.of(keys(handle, seen)));
        }
        refold.refoldLargeKeys(checkpoints);
        if (checkpoints != null) {
            checkpoints.handBack(last().number());
        }

        if (kind == StagedBatch.Kind.CHECK && !last().dryRun()) {
            new UnresolvedReferenceStore(transaction.handle(), table()).recount(last().job());
        }
        List<LoadFindings> repairs = cascade.finish(refold);
        if (erasesInputs || (kind == StagedBatch.Kind.ERASURE && !last().dryRun())) {
            transaction.entities().countErasure(entity.id());
            eraseTraces();
        }
        return repairs;
    }

    /** Gives a load's differences. {@code handle} and {@code staging} are those that {@code folding} reads through. */
    private interface Differences {
        Iterator<Difference> of(Refold folding, Handle handle, StagingViewStore staging);
    }

    /**
     * Writes each difference while another thread computes the next ones on a second connection. That connection doesn't
     * see what is written, which is safe since no key comes twice. A hierarchy's keys do, as each other's ancestors.
     */
    private void pipeline(
            EntityRefold refold, StagingViewStore staging, @Nullable Checkpoints checkpoints, Differences differences) {
        if (refold.isHierarchy()) {
            refold.writeAll(differences.of(refold.newRefold(null), transaction.handle(), staging));
            return;
        }
        transaction.onSecondConnection(second -> {
            StagingViewStore committed = stagingThrough(second);
            Refold folding = refold.newRefold(
                    other -> new RowReadStore(second, new EntityTable(other, model.settings())),
                    committed,
                    checkpoints);
            try (ReadAhead<Difference> ahead = new ReadAhead<>(differences.of(folding, second, committed))) {
                refold.writeAll(ahead);
            }
        });
    }

    /** Reads staging in one scan, on a connection of its own, and builds the table's indexes when it is full. */
    private void loadFirstFile(EntityRefold refold, StagingViewStore staging) {
        boolean empty = needsNoStoredRows();
        transaction.onSecondConnection(scan -> stagingThrough(scan)
                .scanFirstBatch(rows -> pipeline(
                        refold, staging, null, (folding, handle, seen) -> folding.ofSoleObservations(rows, empty))));
        indexes().buildMissing();
    }

    /** Whether the table is empty and no hierarchy, which would have to look up the ancestors that it has written. */
    private boolean needsNoStoredRows() {
        return !model.graph().children(entity).contains(entity)
                && new RowReadStore(transaction.handle(), table()).highestSurrogateKey() <= 0;
    }

    /** An erasure lists digests in place of keys. In a dry run staging still has the keys, and must hide them. */
    private void erase(EntityRefold refold, StagingViewStore staging, RowReadStore rows) {
        keys(transaction.handle(), staging).forEachRemaining(digests -> {
            List<String> keys = rows.keysWithDigests(digests);
            staging.leaveOut(keys);
            refold.refold(keys, null);
        });
    }

    /** Removes the erased key from the outbox, from earlier load logs, from its ancestors' failures and from PostgreSQL's statistics. */
    private void eraseTraces() {
        Handle handle = transaction.handle();
        transaction.outbox().prune(handle);
        new ChangedRowTable(handle).dropErasedKeys(entity.id());
        Optional<KeyQuoteStore> erased = last().kind() == StagedBatch.Kind.ERASURE
                ? KeyQuoteStore.ofJob(handle, last().job())
                : Optional.empty();
        erased.ifPresent(key -> {
            new LoadLogTable(handle).dropWarnings(entity, key);
            model.graph().allReadersOf(entity).forEach(reader -> new LoadLogTable(handle).dropWarnings(reader, key));
            new LoadFailureTable(handle).erase(model.graph().withAncestors(List.of(entity)), key.quotes());
            new LoadFailureTable(handle).erase(model.graph().allReadersOf(entity), key.quotes());
        });
        PlannerStatisticsStore.renew(handle, table().name());
        PlannerStatisticsStore.sharedTables(handle, "cor")
                .forEach(shared -> PlannerStatisticsStore.renew(handle, shared));
    }

    private StagingViewStore stagingThrough(Handle handle) {
        return StagingViewStore.loading(handle, entity.id(), last().number()).unloadedFrom(first().number());
    }

    private PostgresLoadTarget newTarget() {
        return new PostgresLoadTarget(transaction, model.settings(), last().job(), limits, model::isFollowed);
    }

    private CascadingRefold cascade(LoadTarget target) {
        return new CascadingRefold(target, model, SurrogateKeys.Occasion.NEW_OBSERVATIONS, limits);
    }
}
