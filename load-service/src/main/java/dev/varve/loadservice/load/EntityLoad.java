package dev.varve.loadservice.load;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterators;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.RowLayout;
import dev.varve.fold.observation.StagedBatch;
import dev.varve.fold.version.SurrogateKeys;
import dev.varve.fold.version.SurrogateKeys.Occasion;
import dev.varve.loadservice.table.IndexStore;
import dev.varve.loadservice.table.KeyListStore;
import dev.varve.loadservice.table.RowWriteStore;
import dev.varve.loadservice.transaction.LoadTransaction;
import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.platform.concurrent.ReadAhead;
import dev.varve.platform.staging.StagingReader;
import dev.varve.platform.table.EntityTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Brings one entity's table in line with its staging as of one batch, some thousands of keys at a time. */
public final class EntityLoad {
    private final LoadTransaction transaction;
    private final Model model;
    private final Entity entity;
    private final EntityTable table;
    private final long batch;
    private final Findings findings;
    private final Occasion occasion;
    private final RowWriteStore writer;
    private final List<Entity> children;
    private final long highestStoredKey;
    private final Supplier<Refold> own;
    private final LargeKeys largeKeys = new LargeKeys();
    private final Supplier<WindowedRefold> windowed;
    private long lastSurrogateKey;

    /** {@code staging} is read through the transaction itself. */
    public EntityLoad(
            LoadTransaction transaction,
            Model model,
            Entity entity,
            StagingReader staging,
            Findings findings,
            Occasion occasion) {
        this.transaction = transaction;
        this.model = model;
        this.entity = entity;
        this.table = new EntityTable(entity, model.settings());
        this.batch = staging.lastBatch();
        this.findings = findings;
        this.occasion = occasion;
        this.writer = transaction.writer(table);
        this.children = Lineage.children(model, entity);
        this.own = Suppliers.memoize(() -> refold(transaction.reads(), staging, null));
        this.windowed = Suppliers.memoize(() -> new WindowedRefold(
                transaction.reads(),
                model,
                new RowLayout(entity),
                staging,
                findings,
                numbers(),
                this::difference,
                this::write));
        this.highestStoredKey = transaction.reads().table(table).highestSurrogateKey();
        // A row that was inserted by hand may hold the next number.
        this.lastSurrogateKey = Math.max(transaction.lastSurrogateKey(entity.id()), highestStoredKey);
    }

    /**
     * Builds the indexes that the table lacks, unless that batch will fill it in one pass, which builds them afterwards.
     * Returns whether it has. The caller must then commit before it loads, so that the second connection sees them.
     */
    static boolean buildIndexesFirst(LoadTransaction transaction, Model model, Entity entity, StagedBatch batch) {
        EntityTable table = new EntityTable(entity, model.settings());
        IndexStore indexes = transaction.indexes(table);
        if (indexes.complete()
                || (batch.scope() == StagedBatch.Scope.SOLE
                        && !Lineage.children(model, entity).contains(entity)
                        && transaction.reads().table(table).highestSurrogateKey() <= 0)) {
            return false;
        }
        indexes.buildMissing();
        return true;
    }

    /** Returns whether the unknown member was missing or changed. */
    boolean restoreUnknown() {
        return writer.restoreUnknown();
    }

    /** Loads those batches, the last of which this load's staging shows. Nothing may have been written before. */
    void load(List<StagedBatch> batches, FoldCheckpointCache tails) {
        StagedBatch last = batches.get(batches.size() - 1);
        Optional<FoldCheckpointCache.Run> run = tails.runOf(model, entity, batches);
        if (last.kind() == StagedBatch.Kind.ADOPTION) {
            lastSurrogateKey = Math.max(lastSurrogateKey, own.get().staging().highestAdoptedKey());
        }
        if (last.kind() == StagedBatch.Kind.ERASURE) {
            transaction.reads().listedKeys(entity.id(), batch).forEachRemaining(this::erase);
        } else if (last.scope() == StagedBatch.Scope.SOLE) {
            fill();
        } else {
            pass(run.orElse(null), refold -> Iterators.concat(Iterators.transform(keys(refold, batches), refold::of)));
        }
        foldLargeKeys(run.orElse(null));
        if (last.kind() == StagedBatch.Kind.CHECK && !last.dryRun()) {
            transaction.unresolved(table).recount(findings.job());
        }
        run.ifPresent(continued -> continued.reached(batch));
    }

    /** Every key that staging or the table has. */
    public void foldAll() {
        if (batch > 0) {
            transaction.indexes(table).buildMissing();
        }
        transaction.reads().allKeys(table, own.get().staging()).forEachRemaining(this::fold);
        transaction.unresolved(table).recount(findings.job());
    }

    /** Folds the keys whose parents have changed, and must end each load. */
    public void finish() {
        transaction.repairs().drain(entity, this::fold);
        transaction.saveLastSurrogateKey(entity.id(), lastSurrogateKey);
    }

    /** The keys that a load of those batches folds. */
    Iterator<List<String>> keys(List<StagedBatch> batches) {
        return batches.get(0).scope() == StagedBatch.Scope.SOLE
                ? transaction.reads().allKeys(table, own.get().staging())
                : keys(own.get(), batches);
    }

    private Iterator<List<String>> keys(Refold refold, List<StagedBatch> batches) {
        KeyListStore reads = refold.reads();
        long first = batches.get(0).number();
        Iterator<List<String>> listed = batches.get(0).kind() == StagedBatch.Kind.EVENTS
                ? reads.sortedKeys(entity.id(), first, batch)
                : reads.listedKeys(entity.id(), batch);
        return batches.stream().anyMatch(one -> one.scope() == StagedBatch.Scope.ALL)
                ? Iterators.concat(listed, reads.otherKeys(table, refold.staging(), first, batch))
                : listed;
    }

    private void fill() {
        boolean empty = highestStoredKey <= 0 && !hierarchy();
        transaction.readCommitted(scan -> scan.staging(entity.id(), batch)
                .scanFirstBatch(rows -> pass(
                        null,
                        refold -> Iterators.concat(
                                Iterators.transform(inParts(rows), some -> refold.ofSole(some, empty))))));
        transaction.indexes(table).buildMissing();
    }

    /** The parts are large, since each COPY starts by growing the table in small steps. */
    private static Iterator<List<Observation>> inParts(Iterator<Observation> rows) {
        return Stream.generate(() -> {
                    List<Observation> part = new ArrayList<>();
                    for (long bytes = 0; bytes < Refold.BYTES_AT_A_TIME / 2 && rows.hasNext(); ) {
                        part.add(rows.next());
                        bytes += part.get(part.size() - 1).bytes();
                    }
                    return part;
                })
                .takeWhile(part -> !part.isEmpty())
                .iterator();
    }

    /**
     * Writes differences in which no key comes twice. So they don't depend on what is written, and are worked out
     * meanwhile on a second connection. Not so in a hierarchy, where each brings its keys' ancestors along.
     */
    private void pass(FoldCheckpointCache.@Nullable Run run, Function<Refold, Iterator<Difference>> differences) {
        if (hierarchy()) {
            differences.apply(own.get()).forEachRemaining(difference -> {
                write(difference);
                if (largeKeys.count() >= KeyListStore.KEYS_AT_A_TIME) {
                    foldLargeKeys(null);
                }
            });
            return;
        }
        transaction.readCommitted(reads -> {
            try (ReadAhead<Difference> ahead =
                    new ReadAhead<>(differences.apply(refold(reads, reads.staging(entity.id(), batch), run)))) {
                ahead.forEachRemaining(this::write);
            }
        });
    }

    /** Removes the rows of the keys with those digests. In a dry run staging still has their observations. */
    private void erase(Collection<String> digests) {
        List<String> keys = transaction.reads().table(table).keysWithDigests(digests);
        own.get().staging().leaveOut(keys);
        fold(keys);
    }

    void fold(Collection<String> keys) {
        own.get().of(List.copyOf(keys)).forEachRemaining(this::write);
        foldLargeKeys(null);
    }

    /** Not while a second connection folds, since both number rows and note findings. */
    private void foldLargeKeys(FoldCheckpointCache.@Nullable Run run) {
        if (largeKeys.count() > 0) {
            windowed.get().fold(largeKeys.takeAll(), run);
        }
    }

    private void write(Difference difference) {
        writer.write(difference.changes());
        transaction.unresolved(table).write(findings.job(), difference.unresolved());
        for (Entity child : children) {
            transaction.repairs().add(new EntityTable(child, model.settings()), entity, difference.movedKeys());
        }
    }

    private boolean hierarchy() {
        return children.contains(entity);
    }

    private Refold refold(KeyListStore reads, StagingReader staging, FoldCheckpointCache.@Nullable Run run) {
        return new Refold(
                reads, model, new RowLayout(entity), staging, findings, numbers(), this::difference, largeKeys, run);
    }

    private SurrogateKeys numbers() {
        return new SurrogateKeys(new RowLayout(entity), occasion, () -> ++lastSurrogateKey);
    }

    private Difference difference() {
        return new Difference(table.storesEnd(), findings, writer.changes());
    }
}
