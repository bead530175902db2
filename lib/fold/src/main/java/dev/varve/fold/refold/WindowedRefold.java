package dev.varve.fold.refold;

import com.google.common.collect.Maps;
import dev.varve.fold.memory.MemoryBudget;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.version.FoldCheckpoint;
import dev.varve.fold.version.OutlinedHistory;
import dev.varve.fold.version.TableRow;
import dev.varve.fold.version.Version;
import dev.varve.model.value.Times;
import dev.varve.model.value.ValueText;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Refolds the keys whose values don't fit in memory, as {@link OutlinedHistory} describes, and writes their changes a
 * window of rows at a time. Its context must see what it writes.
 */
final class WindowedRefold {
    private final RefoldContext context;
    private final StoredRows table;
    private final Relatives relatives;
    private final @Nullable Checkpoints checkpoints;
    private final Consumer<Difference> write;

    /**
     * A key's versions and stored rows as outlines: all of them, or those from its checkpoint on.
     *
     * @param next the checkpoint for the next load, if checkpoints are kept
     */
    private record Outlined(
            OutlinedHistory history,
            List<TableRow> stored,
            long widestStored,
            @Nullable FoldCheckpoint next) {}

    WindowedRefold(RefoldContext context, @Nullable Checkpoints checkpoints, Consumer<Difference> write) {
        this.context = context;
        this.table = context.table();
        this.relatives = context.relatives();
        this.checkpoints = checkpoints;
        this.write = write;
    }

    /** Takes each key with its checkpoint from before this load, if it has one. */
    void refold(Map<String, @Nullable FoldCheckpoint> keys) {
        if (relatives.hierarchy()) {
            refoldWithAncestors(List.copyOf(keys.keySet()));
            return;
        }
        keys.forEach((key, checkpoint) -> {
            if (checkpoint == null || checkpoints == null || !refoldFrom(checkpoint, checkpoints.lastBatch(), key)) {
                try (MemoryBudget budget = budget(key)) {
                    write(Map.of(key, outlineWhole(key, budget)), budget);
                }
            }
        });
    }

    /** Takes as many keys at once as fit, so that an ancestor with a long history is seldom folded. */
    private void refoldWithAncestors(List<String> keys) {
        try (MemoryBudget budget = budget(keys.get(0))) {
            Map<String, Outlined> outlined = new LinkedHashMap<>();
            relatives.withAncestors(outlineInto(outlined, keys, budget), more -> outlineInto(outlined, more, budget));
            write(outlined, budget);
        } catch (MemoryBudget.Exceeded e) {
            if (keys.size() == 1) {
                throw e;
            }
            MemoryBudget.smallerParts(keys).forEach(this::refoldWithAncestors);
        }
    }

    private Map<String, List<Version>> outlineInto(
            Map<String, Outlined> outlined, Collection<String> keys, MemoryBudget budget) {
        Map<String, List<Version>> versions = new LinkedHashMap<>();
        for (String key : keys) {
            Outlined one = outlineWhole(key, budget);
            outlined.put(key, one);
            versions.put(key, one.history().versions());
        }
        return versions;
    }

    /** Returns false, with nothing written, if the versions before the checkpoint may change. */
    private boolean refoldFrom(FoldCheckpoint checkpoint, long lastBatch, String key) {
        try (MemoryBudget budget = budget(key)) {
            Optional<Outlined> outlined = checkpoint
                    .with(observations(key, lastBatch, budget), context.timeline(), context.fold())
                    .map(longer -> outline(key, longer, budget))
                    .filter(this::earlierRowsStand);
            outlined.ifPresent(last -> write(Map.of(key, last), budget));
            return outlined.isPresent();
        }
    }

    private boolean earlierRowsStand(Outlined last) {
        long start = RefoldContext.start(last.history().versions());
        return start == Times.BEGIN
                || context.earlierRowsStand(
                        start,
                        last.stored().isEmpty() ? null : read(last.stored().get(0)),
                        last.history().commonValues());
    }

    private Outlined outlineWhole(String key, MemoryBudget budget) {
        FoldCheckpoint unfolded =
                FoldCheckpoint.unfolded(observations(key, 0, budget), context.timeline(), context.fold());
        Outlined whole = outline(key, unfolded, budget);
        context.findings().findOverlaps(whole.history().statements());
        return whole;
    }

    private Outlined outline(String key, FoldCheckpoint from, MemoryBudget budget) {
        FoldCheckpoint next = checkpoints == null ? null : from.shortened(context.timeline(), context.fold());
        OutlinedHistory history =
                new OutlinedHistory(key, from, context.timeline(), context.layout(), context.settings(), budget::spend);
        long start = RefoldContext.start(history.versions());
        long widest = table.widestRow(key, start);
        return new Outlined(history, table.outlines(key, start, widest, history::outline), widest, next);
    }

    private void write(Map<String, Outlined> keys, MemoryBudget budget) {
        relatives.forgetParents();
        Map<String, List<TableRow>> rows = relatives.rows(
                Maps.transformValues(keys, one -> one.history().versions()),
                Maps.transformValues(keys, Outlined::stored),
                budget);
        keys.forEach((key, one) -> {
            new KeyWriter(key, one).write(Objects.requireNonNull(rows.get(key)));
            if (checkpoints != null && one.next() != null) {
                checkpoints.keep(key, one.next());
            }
        });
    }

    private List<Observation> observations(String key, long after, MemoryBudget budget) {
        return Objects.requireNonNull(
                context.staging().observations(List.of(key), after, budget).get(key));
    }

    private @Nullable TableRow read(TableRow outline) {
        return table.rowsNumbered(new long[] {outline.surrogateKey()}).get(outline.surrogateKey());
    }

    private MemoryBudget budget(String key) {
        return MemoryBudget.forKey(context.layout().entity(), key);
    }

    /** Compares and writes one key's rows, a window at a time. */
    private final class KeyWriter {
        private final String key;
        private final Outlined outlined;
        private final Map<Long, TableRow> stored = new HashMap<>();
        private final List<TableRow> window = new ArrayList<>();
        private long windowBytes;
        private boolean moved;
        private @Nullable TableRow last;

        KeyWriter(String key, Outlined outlined) {
            this.key = key;
            this.outlined = outlined;
            outlined.stored().forEach(row -> stored.put(row.surrogateKey(), row));
        }

        void write(List<TableRow> folded) {
            long writtenBefore = context.findings().written();
            TableRow lastStored =
                    stored.isEmpty() ? null : read(outlined.stored().get(stored.size() - 1));
            vacateStarts(folded);
            outlined.history().forEachRow(folded, this::add);
            Difference end = compareWindow();
            end.endKey(key, lastStored, last, moved, writtenBefore);
            write.accept(end);
        }

        /** A row of one window may take the start that a row of a later window gives up, so all give theirs up first. */
        private void vacateStarts(List<TableRow> folded) {
            List<TableRow> bySurrogateKey = new ArrayList<>(folded);
            Comparator<TableRow> order = Comparator.comparingLong(TableRow::surrogateKey);
            bySurrogateKey.sort(order);
            Difference difference = context.newDifference();
            for (TableRow old : outlined.stored()) {
                int index = Collections.binarySearch(bySurrogateKey, old, order);
                if (index < 0) {
                    difference.remove(key, old);
                    moved = true;
                } else if (bySurrogateKey.get(index).from() != old.from()) {
                    difference.batch().vacateStart(old.surrogateKey());
                }
            }
            write.accept(difference);
        }

        private void add(TableRow row) {
            if (windowBytes >= context.limits().windowBytes()) {
                write.accept(compareWindow());
            }
            window.add(row);
            windowBytes += ValueText.bytes(row.values()) + outlined.widestStored();
            last = row;
        }

        private Difference compareWindow() {
            Map<Long, TableRow> found = table.rowsNumbered(window.stream()
                    .mapToLong(TableRow::surrogateKey)
                    .filter(stored::containsKey)
                    .toArray());
            Difference difference = context.newDifference();
            for (TableRow row : window) {
                TableRow old = found.get(row.surrogateKey());
                TableRow outline = stored.get(row.surrogateKey());
                // The stored row may have vacated its start by now, but its outline still has it.
                moved |= difference.compareRow(
                        key, old == null || outline == null ? null : old.between(outline.from(), outline.to()), row);
            }
            window.clear();
            windowBytes = 0;
            return difference;
        }
    }
}
