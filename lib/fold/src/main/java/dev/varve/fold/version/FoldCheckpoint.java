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
 * A cached fold of one key: the fold's state after the older observations, and the newest observations as they are.
 * Most new events can be folded from here, at a cost that doesn't grow with the history. A checkpoint is valid for one
 * model version, and only until a file job, a correction, an undo or a truncate is staged.
 */
public final class FoldCheckpoint {
    /** This many observations are left unfolded, so that an event can come a little late or at the same instant. */
    private static final int RECENT = 20;

    /** Fewer are left unfolded if they would take more than this. */
    private static final int RECENT_BYTES = 512 << 10;

    private final Fold.State state;
    private final HighWaterMark highWaterMark;
    private final List<Observation> recent;

    private FoldCheckpoint(Fold.State state, HighWaterMark highWaterMark, List<Observation> recent) {
        this.state = state;
        this.highWaterMark = highWaterMark;
        this.recent = recent;
    }

    /** Takes all of a key's observations. */
    public static FoldCheckpoint of(List<Observation> observations, Timeline timeline, Fold fold) {
        return unfolded(observations, timeline, fold).shortened(timeline, fold);
    }

    /** A checkpoint that holds a key's whole history, with nothing folded yet. */
    public static FoldCheckpoint unfolded(List<Observation> observations, Timeline timeline, Fold fold) {
        return new FoldCheckpoint(
                fold.start(timeline.corrections(observations)),
                timeline.highWaterMark(),
                observations.stream()
                        .filter(observation -> !observation.corrects())
                        .toList());
    }

    /** Adds observations. Empty if they may change what is already folded; the caller must then fold the whole key. */
    public Optional<FoldCheckpoint> with(List<Observation> added, Timeline timeline, Fold fold) {
        return allLieBeyond(added, highWaterMark, timeline) && !fold.mayMergeBack(state)
                ? Optional.of(
                        new FoldCheckpoint(state, highWaterMark, ImmutableList.copyOf(Iterables.concat(recent, added))))
                : Optional.empty();
    }

    /**
     * The key's versions from the one that was open at the checkpoint. Earlier versions are unchanged, unless an SCD0
     * or SCD1 value has changed.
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
        if (!allLieBeyond(byTime.subList(cut, byTime.size()), next, timeline)) {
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

    private static boolean allLieBeyond(
            List<Observation> observations, HighWaterMark highWaterMark, Timeline timeline) {
        return observations.stream().allMatch(seen -> timeline.isEvent(seen) && highWaterMark.precedes(seen));
    }
}
