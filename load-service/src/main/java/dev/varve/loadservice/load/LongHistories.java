package dev.varve.loadservice.load;

import com.google.common.primitives.Ints;
import dev.varve.core.fold.Fold;
import dev.varve.core.fold.Layout;
import dev.varve.core.fold.Observation;
import dev.varve.core.fold.TableRow;
import dev.varve.core.fold.Tail;
import dev.varve.core.fold.Timeline;
import dev.varve.core.fold.Version;
import dev.varve.core.model.Scd;
import dev.varve.core.value.Times;
import dev.varve.loadservice.sql.EntityReader;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Folds the keys that have a {@link Tail} from there, and gives one to those that have grown long. */
final class LongHistories {
    /** From this many observations on, a tail saves more than its own queries cost. */
    private static final int LONG = 100;

    private final Tails.Run run;
    private final EntityReader table;
    private final Timeline timeline;
    private final Fold fold;
    private final int[] inEveryVersion;

    /** Some keys' last versions, and their stored rows from the first of those on. */
    record Ends(Map<String, List<Version>> versions, Map<String, List<TableRow>> stored) {}

    LongHistories(Tails.Run run, Layout layout, EntityReader table, Timeline timeline) {
        this.run = run;
        this.table = table;
        this.timeline = timeline;
        this.fold = new Fold(layout);
        this.inEveryVersion = Ints.concat(layout.slots(Scd.SCD0), layout.slots(Scd.SCD1));
    }

    boolean has(String key) {
        return run.has(key);
    }

    /** The tails are as of this batch. */
    long lastBatch() {
        return run.lastBatch();
    }

    /** Takes keys' observations since then. Leaves out the keys whose earlier versions may change. */
    Ends ends(Map<String, List<Observation>> added) {
        Ends ends = new Ends(new LinkedHashMap<>(), new HashMap<>());
        added.forEach((key, observations) -> Optional.ofNullable(run.take(key))
                .flatMap(tail -> tail.with(observations, timeline))
                .ifPresent(longer -> add(ends, key, longer)));
        return ends;
    }

    /** Takes all observations of a key that was folded whole. */
    void see(String key, List<Observation> observations) {
        if (observations.size() >= LONG) {
            run.keep(key, Tail.of(observations, timeline, fold));
        }
    }

    private void add(Ends ends, String key, Tail tail) {
        List<Version> versions = tail.versions(key, timeline, fold);
        long start = versions.isEmpty() ? Times.BEGIN : versions.get(0).from();
        List<TableRow> stored = table.rowsFrom(key, start);
        if (start == Times.BEGIN || (!stored.isEmpty() && agree(stored.get(0), versions.get(0)))) {
            ends.versions().put(key, versions);
            ends.stored().put(key, stored);
            run.keep(key, tail.shortened(timeline, fold));
        }
    }

    private boolean agree(TableRow row, Version version) {
        return row.from() == version.from()
                && Arrays.stream(inEveryVersion)
                        .allMatch(slot -> Objects.equals(row.values()[slot], version.values()[slot]));
    }
}
