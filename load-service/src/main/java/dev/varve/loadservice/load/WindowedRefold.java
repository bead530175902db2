package dev.varve.loadservice.load;

import com.google.common.collect.Maps;
import dev.varve.fold.memory.MemoryBudget;
import dev.varve.fold.memory.WindowedList;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.RowLayout;
import dev.varve.fold.timeline.Timeline;
import dev.varve.fold.version.Fold;
import dev.varve.fold.version.FoldCheckpoint;
import dev.varve.fold.version.OutlinedHistory;
import dev.varve.fold.version.SurrogateKeys;
import dev.varve.fold.version.TableRow;
import dev.varve.fold.version.Version;
import dev.varve.loadservice.table.KeyListStore;
import dev.varve.loadservice.table.RowReadStore;
import dev.varve.model.Model;
import dev.varve.model.value.Times;
import dev.varve.model.value.Values;
import dev.varve.platform.staging.StagingReader;
import dev.varve.platform.table.EntityTable;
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
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Folds the keys whose values don't fit in memory, as {@link OutlinedHistory} describes, and writes their differences
 * a window of rows at a time. It reads through the load's own transaction.
 */
final class WindowedRefold {
    private final Model model;
    private final RowLayout layout;
    private final RowReadStore table;
    private final StagingReader staging;
    private final Findings findings;
    private final Timeline timeline;
    private final Fold fold;
    private final Relatives relatives;
    private final Supplier<Difference> differences;
    private final Consumer<Difference> write;

    /**
     * A key's versions and stored rows as outlines, all of them or those from its tail on.
     *
     * @param next the tail for the next load, if that can use one
     */
    private record Outlined(
            OutlinedHistory history,
            List<TableRow> stored,
            long widestStored,
            @Nullable FoldCheckpoint next) {}

    WindowedRefold(
            KeyListStore reads,
            Model model,
            RowLayout layout,
            StagingReader staging,
            Findings findings,
            SurrogateKeys numbers,
            Supplier<Difference> differences,
            Consumer<Difference> write) {
        this.model = model;
        this.layout = layout;
        this.table = reads.table(new EntityTable(layout.entity(), model.settings()));
        this.staging = staging;
        this.findings = findings;
        this.timeline = staging.timeline(layout);
        this.fold = new Fold(layout);
        this.relatives = new Relatives(reads, model, layout, numbers);
        this.differences = differences;
        this.write = write;
    }

    /** Takes the keys with their tails, which belong to that run. A hierarchy has neither. */
    void fold(Map<String, @Nullable FoldCheckpoint> keys, FoldCheckpointCache.@Nullable Run run) {
        if (relatives.hierarchy()) {
            foldWithAncestors(List.copyOf(keys.keySet()));
            return;
        }
        keys.forEach((key, tail) -> {
            if (tail == null || run == null || !foldFromTail(key, tail, run)) {
                try (MemoryBudget budget = budget(key)) {
                    write(Map.of(key, outlineWhole(key, run != null, budget)), run, budget);
                }
            }
        });
    }

    /** As many keys at once as fit, so that an ancestor with a long history is seldom folded. */
    private void foldWithAncestors(List<String> keys) {
        try (MemoryBudget budget = budget(keys.get(0))) {
            Map<String, Outlined> outlined = new LinkedHashMap<>();
            relatives.withAncestors(outlineInto(outlined, keys, budget), more -> outlineInto(outlined, more, budget));
            write(outlined, null, budget);
        } catch (MemoryBudget.Exceeded e) {
            if (keys.size() == 1) {
                throw e;
            }
            MemoryBudget.smallerParts(keys).forEach(this::foldWithAncestors);
        }
    }

    private Map<String, List<Version>> outlineInto(
            Map<String, Outlined> outlined, Collection<String> keys, MemoryBudget budget) {
        Map<String, List<Version>> versions = new LinkedHashMap<>();
        for (String key : keys) {
            Outlined one = outlineWhole(key, false, budget);
            outlined.put(key, one);
            versions.put(key, one.history().versions());
        }
        return versions;
    }

    /** Returns false, with nothing written, if the versions before the tail may change. */
    private boolean foldFromTail(String key, FoldCheckpoint tail, FoldCheckpointCache.Run run) {
        try (MemoryBudget budget = budget(key)) {
            Optional<Outlined> outlined = tail.with(observations(key, run.lastBatch(), budget), timeline)
                    .map(longer -> outline(key, longer, true, budget))
                    .filter(this::continuesStoredRows);
            outlined.ifPresent(end -> write(Map.of(key, end), run, budget));
            return outlined.isPresent();
        }
    }

    private boolean continuesStoredRows(Outlined end) {
        long start = start(end.history());
        if (start == Times.BEGIN) {
            return true;
        }
        TableRow first = end.stored().isEmpty() ? null : read(end.stored().get(0));
        return first != null
                && first.from() == start
                && fold.sameCommonValues(first.values(), end.history().commonValues());
    }

    private Outlined outlineWhole(String key, boolean leavesTail, MemoryBudget budget) {
        Outlined whole =
                outline(key, FoldCheckpoint.unfolded(observations(key, 0, budget), timeline, fold), leavesTail, budget);
        findings.see(whole.history().statements());
        return whole;
    }

    private Outlined outline(String key, FoldCheckpoint tail, boolean leavesTail, MemoryBudget budget) {
        FoldCheckpoint next = leavesTail ? tail.shortened(timeline, fold) : null;
        OutlinedHistory history = new OutlinedHistory(key, tail, timeline, layout, model.settings(), budget::spend);
        long widest = table.widestRow(key, start(history));
        return new Outlined(history, table.outlines(key, start(history), widest, history::outline), widest, next);
    }

    private void write(Map<String, Outlined> keys, FoldCheckpointCache.@Nullable Run run, MemoryBudget budget) {
        relatives.forgetParents();
        Map<String, List<TableRow>> rows = relatives.rows(
                Maps.transformValues(keys, one -> one.history().versions()),
                Maps.transformValues(keys, Outlined::stored),
                budget);
        keys.forEach((key, one) -> {
            new KeyWriter(key, one).write(Objects.requireNonNull(rows.get(key)));
            if (run != null && one.next() != null) {
                run.keep(key, one.next());
            }
        });
    }

    private List<Observation> observations(String key, long after, MemoryBudget budget) {
        return Objects.requireNonNull(
                staging.observations(List.of(key), after, budget).get(key));
    }

    private @Nullable TableRow read(TableRow outline) {
        return table.rowsNumbered(new long[] {outline.surrogateKey()}).get(outline.surrogateKey());
    }

    private MemoryBudget budget(String key) {
        return MemoryBudget.forKey(layout.entity(), key);
    }

    private static long start(OutlinedHistory history) {
        return history.versions().isEmpty()
                ? Times.BEGIN
                : history.versions().get(0).from();
    }

    /** Writes one key's difference. */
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
            long writtenBefore = findings.written();
            TableRow lastStored =
                    stored.isEmpty() ? null : read(outlined.stored().get(stored.size() - 1));
            vacateStarts(folded);
            outlined.history().forEachRow(folded, this::add);
            Difference end = compareWindow();
            end.endKey(key, lastStored, last, moved, writtenBefore);
            write.accept(end);
        }

        /** A row of one window may take the start that a row of a later window leaves, so all leave theirs first. */
        private void vacateStarts(List<TableRow> folded) {
            List<TableRow> byNumber = new ArrayList<>(folded);
            Comparator<TableRow> order = Comparator.comparingLong(TableRow::surrogateKey);
            byNumber.sort(order);
            Difference difference = differences.get();
            for (TableRow old : outlined.stored()) {
                int index = Collections.binarySearch(byNumber, old, order);
                if (index < 0) {
                    difference.removeRow(key, old);
                    moved = true;
                } else if (byNumber.get(index).from() != old.from()) {
                    difference.changes().vacateStart(old);
                }
            }
            write.accept(difference);
        }

        private void add(TableRow row) {
            if (windowBytes >= WindowedList.WINDOW_BYTES) {
                write.accept(compareWindow());
            }
            window.add(row);
            windowBytes += Values.bytes(row.values()) + outlined.widestStored();
            last = row;
        }

        private Difference compareWindow() {
            Map<Long, TableRow> found = table.rowsNumbered(window.stream()
                    .mapToLong(TableRow::surrogateKey)
                    .filter(stored::containsKey)
                    .toArray());
            Difference difference = differences.get();
            for (TableRow row : window) {
                TableRow old = found.get(row.surrogateKey());
                TableRow outline = stored.get(row.surrogateKey());
                // The outline still has the start that the row has vacated.
                moved |= difference.addRow(
                        key, old == null || outline == null ? null : old.between(outline.from(), outline.to()), row);
            }
            window.clear();
            windowBytes = 0;
            return difference;
        }
    }
}
