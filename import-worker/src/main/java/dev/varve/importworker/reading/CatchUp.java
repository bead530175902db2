package dev.varve.importworker.reading;

import dev.varve.fold.observation.StagedBatch;
import dev.varve.importworker.staging.BatchWriter;
import dev.varve.importworker.staging.KeyTraceStore;
import dev.varve.importworker.staging.StagedObservationStore;
import dev.varve.importworker.staging.Staging;
import dev.varve.importworker.staging.StagingDatabase;
import dev.varve.importworker.stream.state.StreamTable;
import dev.varve.mapping.evaluation.Evaluator;
import dev.varve.mapping.reading.Inputs;
import dev.varve.mapping.reading.ReadingImport;
import dev.varve.model.Model;
import dev.varve.model.error.Remedy;
import dev.varve.model.value.ValueText;
import dev.varve.platform.table.ChangeListStore;
import dev.varve.platform.table.TablesInMigration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/**
 * Brings one reading import up to its inputs' latest changes. It reads them in one snapshot, and then stages all that
 * differs as one batch. So a version that merely moves from one input row to another is never removed in between, and keeps
 * its surrogate key.
 *
 * <p>The import must have been stored for that model, by {@link ReadingStore#follow}.
 *
 * @param rowsAtATime how many rows it holds in memory, unless they are large
 */
public record CatchUp(
        StagingDatabase database,
        Staging staging,
        Evaluator evaluator,
        Model model,
        ReadingImport reading,
        int rowsAtATime) {
    public static final int ROWS_AT_A_TIME = 5_000;

    private static final String ERASED_KEYS = "SELECT key FROM affected WHERE erased";

    /** What the snapshot has given, in the connection's temporary tables. */
    private record Derived(
            ReadingTable.State state,
            List<ReadingTable.Position> positions,
            ErasedInputTable.Pending erasures,
            DueRootStore roots,
            KeySpanStore spans,
            ReadingFaultStore faults) {}

    /** Rolls back the batch of an import that was halted or changed meanwhile. */
    private static final class Outdated extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    /**
     * Returns false if it has to be tried again later, as when an apply is changing the inputs or another worker is at it.
     *
     * @param unanswered runs now and then while the expression worker doesn't answer, and may throw to give up
     */
    public boolean run(Runnable unanswered) {
        return run(new UpstreamWait(), unanswered);
    }

    /** {@code upstream} remembers for how long the import's earlier tries have waited. */
    boolean run(UpstreamWait upstream, Runnable unanswered) {
        try (Handle connection = database.jdbi().open()) {
            ReadingTable table = new ReadingTable(connection, reading);
            if (!table.tryLock()) {
                return false;
            }
            try (Releasing unused = table::release) {
                return runLocked(connection, table, upstream, unanswered);
            }
        }
    }

    private interface Releasing extends AutoCloseable {
        @Override
        void close();
    }

    private boolean runLocked(Handle connection, ReadingTable table, UpstreamWait upstream, Runnable unanswered) {
        ReadingTable.State state = table.state().orElse(null);
        if (state == null) {
            return false;
        }
        table.reshape();
        try {
            Optional<Derived> derived = ChangeListStore.inSnapshot(
                    connection,
                    model,
                    reading.inputs(),
                    snapshot -> upstream.isOver(table.upstreamBehind(model))
                            ? derive(snapshot, table, unanswered)
                            : Optional.empty());
            return derived.isPresent()
                    && staging.append(connection, reading.entity(), batch -> stage(batch, table, derived.get()));
        } catch (TablesInMigration | Outdated e) {
            return false;
        } catch (RootMapping.RuleBroken e) {
            String pause = ValueText.storable(String.valueOf(e.getMessage())) + " Then "
                    + Remedy.RESUME.of(reading.entity().slug()) + ".";
            StreamTable.of(connection, reading.id()).advance(state.revision(), false, 0, pause);
            return false;
        }
    }

    private Optional<Derived> derive(Handle snapshot, ReadingTable table, Runnable unanswered) {
        ReadingTable.State state = table.state().orElse(null);
        ErasedInputTable.Pending erasures = new ErasedInputTable(snapshot, reading.id()).take();
        if (state == null || erasures == ErasedInputTable.Pending.NOT_LOADED) {
            return Optional.empty();
        }
        ReadingTable.preferIndexes(snapshot);
        List<ReadingTable.Position> positions = table.positions();
        boolean readsAll = !state.current()
                || erasures == ErasedInputTable.Pending.ANY_KEY
                || !positions.stream().allMatch(position -> hasLists(snapshot, position));
        InputLinkTable links = new InputLinkTable(snapshot, model, reading);
        DueRootStore roots = new DueRootStore(snapshot, model, reading, links);
        if (erasures != ErasedInputTable.Pending.NOTHING) {
            roots.addErased();
        }
        if (readsAll) {
            roots.followJoins();
            roots.addAll();
        } else {
            positions.forEach(position -> roots.addChanged(
                    model.entity(position.entity()).orElseThrow(),
                    Objects.requireNonNull(position.staged()),
                    position.lastChange()));
            roots.followJoins();
        }
        KeySpanStore spans = new KeySpanStore(snapshot, reading);
        ReadingFaultStore faults = new ReadingFaultStore(snapshot, reading, readsAll);
        Inputs inputs = new InputTableStore(snapshot, model, reading, links::keysWith);
        try (RootMapping mapping =
                new RootMapping(reading, inputs, evaluator, spans, faults, rowsAtATime, unanswered)) {
            mapping.map(roots.roots());
            spans.noteAffected(roots.roots(), readsAll ? stagedKeys(snapshot) : Optional.empty());
            if (!readsAll) {
                mapping.map(spans.rootsBesides(roots.roots()));
            }
        }
        spans.rememberDerivedKeys();
        return Optional.of(new Derived(state, positions, erasures, roots, spans, faults));
    }

    private static boolean hasLists(Handle snapshot, ReadingTable.Position position) {
        Long staged = position.staged();
        return staged != null && ChangeListStore.hasLists(snapshot, position.entity(), staged, position.lastChange());
    }

    private Optional<String> stagedKeys(Handle snapshot) {
        return StagedObservationStore.hasObservations(snapshot, reading.entity().id())
                ? Optional.of(new ReadObservationStore(snapshot, reading).keys())
                : Optional.empty();
    }

    private boolean stage(BatchWriter batch, ReadingTable table, Derived derived) {
        ReadingTable.preferIndexes(batch.transaction());
        long written = new DifferenceWriter(reading, batch, derived.faults(), rowsAtATime).write(derived.spans());
        long rejected = derived.faults().store();
        boolean erases = derived.erasures() != ErasedInputTable.Pending.NOTHING;
        if (erases) {
            erase(batch, table, derived);
        }
        boolean hasBatch = written + rejected > 0 || erases;
        if (hasBatch) {
            batch.finish(new BatchWriter.Summary(
                    reading.definition().streamJob(),
                    StagedBatch.Kind.EVENTS,
                    false,
                    written + rejected,
                    rejected,
                    List.of()));
        }
        if (!StreamTable.of(batch.transaction(), reading.id())
                .advance(derived.state().revision(), true, hasBatch ? batch.number() : 0, null)) {
            throw new Outdated();
        }
        table.advance(derived.positions());
        return true;
    }

    /** The batch has revised what the erased keys gave. This deletes the earlier revisions, and the keys' own traces. */
    private void erase(BatchWriter batch, ReadingTable table, Derived derived) {
        Handle transaction = batch.transaction();
        ReadObservationStore observations = new ReadObservationStore(transaction, reading);
        derived.spans().unmarkKeysNeverStaged(batch.observations());
        observations.dropRevised(batch.number(), Optional.of(ERASED_KEYS));
        batch.list("SELECT key, 0 AS line FROM (" + ERASED_KEYS + ") erased");
        ErasedInputTable.addAll(batch, ERASED_KEYS);
        if (derived.erasures() == ErasedInputTable.Pending.ANY_KEY
                || derived.state().untraced()) {
            observations.dropRevised(batch.number(), Optional.empty());
            batch.scope(StagedBatch.Scope.ALL);
            ErasedInputTable.addAll(batch, "SELECT NULL::text AS key");
            table.markAllTraced();
        }
        observations.dropLoneCorrections(ERASED_KEYS);
        new InputLinkTable(transaction, model, reading).dropErased();
        derived.spans().dropErasedDerivedKeys(derived.roots().roots());
        new ErasedInputTable(transaction, reading.id()).dropTaken();
        KeyTraceStore.renewStatistics(batch);
    }
}
