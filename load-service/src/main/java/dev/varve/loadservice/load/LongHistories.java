package dev.varve.loadservice.load;

import dev.varve.fold.memory.MemoryBudget;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.timeline.Timeline;
import dev.varve.fold.version.Fold;
import dev.varve.fold.version.FoldCheckpoint;
import dev.varve.fold.version.TableRow;
import dev.varve.fold.version.Version;
import dev.varve.loadservice.table.RowReadStore;
import dev.varve.model.value.Times;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Folds the keys that have a {@link FoldCheckpoint} from there, and gives one to those that have grown long. */
final class LongHistories {
    /** From this many observations on, a tail saves more than its own queries cost. */
    private static final int LONG = 100;

    private final FoldCheckpointCache.Run run;
    private final RowReadStore table;
    private final Timeline timeline;
    private final Fold fold;

    /** Some keys' last versions, their stored rows from the first of those on, and the tails that they follow from. */
    record Ends(
            Map<String, List<Version>> versions,
            Map<String, List<TableRow>> stored,
            Map<String, FoldCheckpoint> tails) {}

    LongHistories(FoldCheckpointCache.Run run, RowReadStore table, Timeline timeline, Fold fold) {
        this.run = run;
        this.table = table;
        this.timeline = timeline;
        this.fold = fold;
    }

    boolean has(String key) {
        return run.find(key) != null;
    }

    @Nullable
    FoldCheckpoint take(String key) {
        return run.take(key);
    }

    /** The tails are as of this batch. */
    long lastBatch() {
        return run.lastBatch();
    }

    /** Takes keys' observations since then. Leaves out the keys whose earlier versions may change. */
    Ends ends(Map<String, List<Observation>> added, MemoryBudget budget) {
        Ends ends = new Ends(new LinkedHashMap<>(), new HashMap<>(), new HashMap<>());
        added.forEach((key, observations) -> Optional.ofNullable(run.find(key))
                .flatMap(tail -> tail.with(observations, timeline))
                .ifPresent(longer -> add(ends, key, longer, budget)));
        return ends;
    }

    /** Call it once the ends of those keys are used. The keys that the ends leave out lose their tails. */
    void replaceTails(List<String> keys, Ends ends) {
        keys.forEach(run::take);
        ends.tails().forEach((key, tail) -> run.keep(key, tail.shortened(timeline, fold)));
    }

    /** Takes all observations of a key that was folded whole. */
    void see(String key, List<Observation> observations) {
        if (observations.size() >= LONG) {
            run.keep(key, FoldCheckpoint.of(observations, timeline, fold));
        }
    }

    private void add(Ends ends, String key, FoldCheckpoint tail, MemoryBudget budget) {
        budget.spend(tail.bytes());
        List<Version> versions = tail.versions(key, timeline, fold);
        long start = versions.isEmpty() ? Times.BEGIN : versions.get(0).from();
        List<TableRow> stored = table.rowsFrom(key, start, budget);
        if (start == Times.BEGIN
                || (!stored.isEmpty()
                        && stored.get(0).from() == start
                        && fold.sameCommonValues(
                                stored.get(0).values(), versions.get(0).values()))) {
            ends.versions().put(key, versions);
            ends.stored().put(key, stored);
            ends.tails().put(key, tail);
        }
    }
}
