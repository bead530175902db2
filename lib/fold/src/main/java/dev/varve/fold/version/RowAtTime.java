package dev.varve.fold.version;

import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.RowLayout;
import dev.varve.fold.timeline.Timeline;
import dev.varve.model.value.Times;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds in a key's observations the values that its entity's {@code _at} or {@code _current} gives for one time. It holds
 * only that one version. Parents are not needed, since the versions that they start change no value.
 */
public final class RowAtTime {
    private final Fold fold;
    private final long time;
    private final boolean current;

    /** The slot of a fact's {@code effective} property, or -1. */
    private final int effective;

    private RowAtTime(RowLayout layout, long time, boolean current) {
        this.fold = new Fold(layout);
        this.time = time;
        this.current = current;
        String property = layout.entity().effective();
        this.effective = property == null ? -1 : layout.slot(property);
    }

    /** As {@code _at} with that time. */
    public static RowAtTime at(RowLayout layout, long time) {
        return new RowAtTime(layout, time, false);
    }

    /** As {@code _current} when the clock shows that time. Unlike {@code _at}, it has the facts of later times too. */
    public static RowAtTime current(RowLayout layout, long clock) {
        return new RowAtTime(layout, clock, true);
    }

    /** The values by the slots of the layout; null if the key doesn't exist at the time. */
    public @Nullable String @Nullable [] of(String key, Timeline timeline, List<Observation> observations) {
        List<Version> valid = new ArrayList<>(1);
        Fold.State state = fold.start(timeline.corrections(observations));
        fold.forEachVersion(state, timeline.of(observations), version -> {
            if (covers(version) && !version.deleted()) {
                valid.add(version);
            }
        });
        if (valid.isEmpty()) {
            return null;
        }
        @Nullable String[] values = fold.complete(key, valid.get(0).values(), state);
        if (effective >= 0 && current) {
            return values;
        }
        String stated = effective < 0 ? null : values[effective];
        return (stated == null ? valid.get(0).started() : Times.micros(stated)) <= time ? values : null;
    }

    /** A first version also covers the times before 1900, and a last one the end of time itself. */
    private boolean covers(Version version) {
        return version.from() <= Math.max(time, Times.BEGIN) && (time < version.to() || version.to() == Times.END);
    }
}
