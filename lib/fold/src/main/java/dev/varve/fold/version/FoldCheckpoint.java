package dev.varve.fold.version;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.timeline.HighWaterMark;
import dev.varve.fold.timeline.Timeline;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * The end of a key's history: where the fold stood after its older observations, and the newest ones as they are. New
 * events can mostly be folded from here, at a cost that doesn't grow with the history. It holds for one model, and
 * while no file job, undo or truncate is added.
 */
public final class FoldCheckpoint {
    /** So many observations stay open to events that come a little late, or at the same instant. */
    private static final int RECENT = 20;

    /** Fewer stay open if they are large. */
    private static final int RECENT_BYTES = 512 << 10;

    private final Fold.State state;
    private final HighWaterMark highWaterMark;
    private final List<Observation> recent;

    private FoldCheckpoint(Fold.State state, HighWaterMark highWaterMark, List<Observation> recent) {
        this.state = state;
        this.highWaterMark = highWaterMark;
        this.recent = recent;
    }

    /** Of all of a key's observations. */
    public static FoldCheckpoint of(List<Observation> observations, Timeline timeline, Fold fold) {
        return unfolded(observations, timeline, fold).shortened(timeline, fold);
    }

    /** A key's whole history, as a tail in which nothing is folded yet. */
    public static FoldCheckpoint unfolded(List<Observation> observations, Timeline timeline, Fold fold) {
        return new FoldCheckpoint(fold.start(), timeline.highWaterMark(), observations);
    }

    /** With more observations; empty if they may change what came before this tail. */
    public Optional<FoldCheckpoint> with(List<Observation> added, Timeline timeline) {
        return follow(added, highWaterMark, timeline)
                ? Optional.of(
                        new FoldCheckpoint(state, highWaterMark, ImmutableList.copyOf(Iterables.concat(recent, added))))
                : Optional.empty();
    }

    /**
     * The key's last versions, of which the first starts where it did. Those before it are as they were, unless an
     * SCD0 or SCD1 value has changed.
     */
    public List<Version> versions(String key, Timeline timeline, Fold fold) {
        return fold.versions(key, state.copy(), timeline.of(recent));
    }

    /** The same history, with all but its newest observations folded in. */
    public FoldCheckpoint shortened(Timeline timeline, Fold fold) {
        List<Observation> byTime = new ArrayList<>(recent);
        byTime.sort(Comparator.comparingLong(HighWaterMark::timeOf));
        int cut = byTime.size();
        for (long bytes = 0; cut > Math.max(0, byTime.size() - RECENT); cut--) {
            bytes += byTime.get(cut - 1).bytes();
            if (bytes > RECENT_BYTES) {
                break;
            }
        }
        while (cut > 0
                && cut < byTime.size()
                && HighWaterMark.timeOf(byTime.get(cut - 1)) == HighWaterMark.timeOf(byTime.get(cut))) {
            cut++;
        }
        HighWaterMark next = highWaterMark.after(byTime.subList(0, cut));
        if (!follow(byTime.subList(cut, byTime.size()), next, timeline)) {
            cut = byTime.size();
            next = highWaterMark.after(byTime);
        }
        Fold.State folded = state.copy();
        fold.forEachVersion(folded, timeline.of(byTime.subList(0, cut)), version -> {});
        return new FoldCheckpoint(folded.copy(), next, List.copyOf(byTime.subList(cut, byTime.size())));
    }

    /** Roughly the memory that it takes. */
    public long bytes() {
        return 1000
                + state.bytes()
                + recent.stream().mapToLong(Observation::bytes).sum();
    }

    Fold.State state() {
        return state.copy();
    }

    List<Observation> recent() {
        return recent;
    }

    private static boolean follow(List<Observation> observations, HighWaterMark highWaterMark, Timeline timeline) {
        return observations.stream().allMatch(seen -> timeline.isEvent(seen) && highWaterMark.precedes(seen));
    }
}
