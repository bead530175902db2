package dev.varve.fold.version;

import com.google.common.primitives.Ints;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.PeriodCorrection;
import dev.varve.fold.observation.RowLayout;
import dev.varve.fold.timeline.Statement;
import dev.varve.fold.timeline.Timeline;
import dev.varve.model.Scd;
import dev.varve.model.value.KeyText;
import dev.varve.model.value.Times;
import dev.varve.model.value.ValueText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a key's statements into its versions. The rules of historization are all here: {@link #advance} decides whether
 * the state at the end of an instant starts a version, and {@link #complete} gives every version the values that all of
 * them share, which are the earliest for SCD0 and the latest for SCD1. Users' corrections come last: {@link
 * CorrectionOverlay} lays them over the versions that the sources give.
 */
public final class Fold {
    private final RowLayout layout;
    private final boolean historized;
    private final int[] keys;
    private final int[] scd0;
    private final int[] scd1;
    private final int[] scd2;

    public Fold(RowLayout layout) {
        this.layout = layout;
        this.historized = layout.entity().historized();
        this.keys = layout.keys();
        this.scd0 = layout.slots(Scd.SCD0);
        this.scd1 = layout.slots(Scd.SCD1);
        this.scd2 = layout.slots(Scd.SCD2);
    }

    /** Where the fold of a key stands between two instants. */
    static final class State {
        private final @Nullable String[] latest;
        private final @Nullable String[] earliest;
        private final List<PeriodCorrection> corrections;

        /** As the sources give them, without the corrections. */
        private final List<Version> versions = new ArrayList<>(2);

        private State(@Nullable String[] latest, @Nullable String[] earliest, List<PeriodCorrection> corrections) {
            this.corrections = corrections;
            this.latest = latest;
            this.earliest = earliest;
        }

        /** A copy with only the open version, since later statements change no other. */
        State copy() {
            State copy = new State(latest.clone(), earliest.clone(), corrections);
            if (!versions.isEmpty()) {
                Version open = versions.get(versions.size() - 1);
                copy.versions.add(open.withValues(open.values().clone()));
            }
            return copy;
        }

        /** Roughly the memory that it takes. */
        long bytes() {
            return ValueText.bytes(latest)
                    + ValueText.bytes(earliest)
                    + corrections.stream()
                            .mapToLong(correction -> ValueText.bytes(correction.values()))
                            .sum()
                    + versions.stream()
                            .mapToLong(version -> ValueText.bytes(version.values()))
                            .sum();
        }
    }

    /** The versions of a key with those observations, in order of time; none for a key that was only ever deleted. */
    public List<Version> versions(String key, Timeline timeline, List<Observation> observations) {
        return versions(key, timeline.of(observations), timeline.corrections(observations));
    }

    /** The same, from what a {@link Timeline} has made of the observations. */
    public List<Version> versions(String key, List<Statement> statements, List<PeriodCorrection> corrections) {
        return versions(key, start(corrections), statements);
    }

    /** Passes the same versions to {@code use} without holding them in memory. It walks the statements twice. */
    public void forEachVersion(
            String key, List<Statement> statements, List<PeriodCorrection> corrections, Consumer<Version> use) {
        State end = start(corrections);
        run(end, statements, version -> {});
        forEachVersion(start(corrections), statements, version -> {
            complete(key, version.values(), end);
            use.accept(version);
        });
    }

    State start(List<PeriodCorrection> corrections) {
        return new State(unstated(), unstated(), corrections);
    }

    /** Goes on from that state, which must not be used again. */
    List<Version> versions(String key, State state, List<Statement> statements) {
        List<Version> versions = state.versions;
        if (state.corrections.isEmpty()) {
            run(state, statements, null);
        } else {
            versions = new ArrayList<>();
            forEachVersion(state, statements, versions::add);
        }
        List<String> parts = KeyText.split(key, keys.length);
        for (Version version : versions) {
            complete(version.values(), parts, state);
        }
        return versions;
    }

    /**
     * Passes each version to {@code use} and keeps only the open one. Their values lack the key and the final SCD0 and
     * SCD1 values. It leaves the state as it is after the statements.
     */
    void forEachVersion(State state, List<Statement> statements, Consumer<Version> use) {
        if (state.corrections.isEmpty()) {
            run(state, statements, use);
            state.versions.forEach(use);
            return;
        }
        CorrectionOverlay overlay = new CorrectionOverlay(scd2, state.corrections, use);
        run(state, statements, overlay::add);
        state.versions.forEach(overlay::add);
        overlay.end();
    }

    /**
     * Whether later statements may decide if the state's open version is one with the version before it. They can if a
     * correction bears on its start, and it still lacks a value that they may fill in.
     */
    boolean mayMergeBack(State state) {
        if (state.corrections.isEmpty() || state.versions.isEmpty()) {
            return false;
        }
        Version open = state.versions.get(state.versions.size() - 1);
        return open.from() != Times.BEGIN
                && state.corrections.stream().anyMatch(one -> one.from() <= open.from() && open.from() <= one.to())
                && !Arrays.stream(scd2).allMatch(slot -> ValueText.stated(open.values()[slot]));
    }

    /**
     * Adds the key and the SCD0 and SCD1 values to a version's values. {@code end} is the state after all statements.
     */
    @Nullable
    String[] complete(String key, @Nullable String[] values, State end) {
        complete(values, KeyText.split(key, keys.length), end);
        return values;
    }

    /** Whether two rows agree in the SCD0 and SCD1 values, which all versions of a key have in common. */
    public boolean sameCommonValues(@Nullable String[] one, @Nullable String[] other) {
        return commonSlots().allMatch(slot -> Objects.equals(one[slot], other[slot]));
    }

    /** The slots whose values all versions of a key have in common. */
    IntStream commonSlots() {
        return IntStream.concat(Arrays.stream(scd0), Arrays.stream(scd1));
    }

    /**
     * Folds the statements into the state. If {@code closed} is given, it gets each version that ends, and the state
     * drops it.
     */
    private void run(State state, List<Statement> statements, @Nullable Consumer<Version> closed) {
        boolean known = !state.versions.isEmpty();
        Statement adopted = null;
        for (int i = 0; i < statements.size(); i++) {
            Statement statement = statements.get(i);
            known |= overlay(state.latest, statement);
            adopted = statement.adopted() ? statement : adopted;
            if (known && (i + 1 == statements.size() || statements.get(i + 1).time() != statement.time())) {
                fill(state.earliest, state.latest, scd0);
                advance(state.versions, state.latest, statement.deletes(), adopted == null ? statement : adopted);
                adopted = null;
                if (closed != null && state.versions.size() > 1) {
                    closed.accept(state.versions.remove(0));
                }
            }
        }
    }

    /**
     * The last stated value of each property, whatever its historization, or that of a correction without an end; null if
     * the key doesn't exist now.
     */
    public @Nullable String @Nullable [] latest(String key, Timeline timeline, List<Observation> observations) {
        List<Statement> statements = timeline.of(observations);
        if (statements.isEmpty() || statements.get(statements.size() - 1).deletes()) {
            return null;
        }
        int[] slots = Ints.concat(scd0, scd1, scd2);
        @Nullable String[] latest = unstated();
        fillFromLatest(latest, slots, statements);
        PeriodCorrection.layOver(latest, slots, Times.END - 1, timeline.corrections(observations));
        return complete(key, latest, new State(latest, latest, List.of()));
    }

    /** Gives each of those slots that is not stated its last stated value. It reads no further back than it must. */
    public static void fillFromLatest(@Nullable String[] row, int[] slots, List<Statement> statements) {
        for (int i = statements.size() - 1;
                i >= 0 && !Arrays.stream(slots).allMatch(slot -> ValueText.stated(row[slot]));
                i--) {
            @Nullable String[] values = statements.get(i).values();
            if (values != null) {
                fill(row, values, slots);
            }
        }
    }

    /** Starts a version, or updates the open one, for the key's state at the end of an instant. */
    private void advance(List<Version> versions, @Nullable String[] state, boolean deleted, Statement cause) {
        long time = cause.time();
        if (versions.isEmpty()) {
            versions.add(new Version(Times.BEGIN, Times.END, time, deleted, state.clone(), cause));
            return;
        }
        int last = versions.size() - 1;
        Version open = versions.get(last);
        if (!historized) {
            versions.set(
                    last, new Version(open.from(), open.to(), open.started(), deleted, state.clone(), open.cause()));
        } else if (deleted != open.deleted() || cause.adopted() || changes(open.values(), state)) {
            versions.set(last, open.until(time));
            versions.add(new Version(time, Times.END, time, deleted, state.clone(), cause));
        } else {
            fill(open.values(), state, scd2);
            fill(open.values(), state, layout.sourceSystem());
        }
    }

    /**
     * Whether an SCD2 value has changed. A property's first value is no change: it fills the gap in the open version.
     */
    private boolean changes(@Nullable String[] open, @Nullable String[] state) {
        for (int slot : scd2) {
            if (ValueText.stated(open[slot]) && !Objects.equals(open[slot], state[slot])) {
                return true;
            }
        }
        return false;
    }

    private void complete(@Nullable String[] values, List<String> key, State end) {
        for (int part = 0; part < keys.length; part++) {
            values[keys[part]] = key.get(part);
        }
        for (int slot : scd0) {
            values[slot] = end.earliest[slot];
        }
        for (int slot : scd1) {
            values[slot] = end.latest[slot];
        }
        if (!end.corrections.isEmpty()) {
            PeriodCorrection.layOver(values, scd0, Times.BEGIN, end.corrections);
            PeriodCorrection.layOver(values, scd1, Times.END - 1, end.corrections);
        }
        for (int slot = 0; slot < values.length; slot++) {
            values[slot] = ValueText.stated(values[slot]) ? values[slot] : null;
        }
    }

    /** Writes the stated values over the state. Returns false for a delete, which has none. */
    private static boolean overlay(@Nullable String[] state, Statement statement) {
        @Nullable String[] values = statement.values();
        for (int slot = 0; values != null && slot < values.length; slot++) {
            if (ValueText.stated(values[slot])) {
                state[slot] = values[slot];
            }
        }
        return values != null;
    }

    private static void fill(@Nullable String[] gaps, @Nullable String[] state, int... slots) {
        for (int slot : slots) {
            if (!ValueText.stated(gaps[slot])) {
                gaps[slot] = state[slot];
            }
        }
    }

    @Nullable
    String[] unstated() {
        String[] values = new String[layout.width()];
        Arrays.fill(values, ValueText.UNSTATED);
        return values;
    }
}
