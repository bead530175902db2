package dev.varve.fold.version;

import dev.varve.fold.observation.RowLayout;
import dev.varve.fold.timeline.Statement;
import dev.varve.fold.timeline.Timeline;
import dev.varve.model.value.ValueText;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Says which statement gave each value of a key's versions. It knows no rule of historization: it gives the {@link
 * Fold} one instant at a time, and sees which values of the open version that changes. Loads don't use it, and it
 * leaves corrections out.
 *
 * <p>It keeps no values, only the statements from which they can be fetched.
 */
public final class TracedHistory {
    private static final int VERSION_BYTES = 150;
    private static final int CREDIT_BYTES = 100;

    /** The statement that gave a value. A later one that only repeats the value gets no credit. */
    public record Credit(Statement statement, int valueHash) {
        /** False for a value that has come into the table in another way, such as by hand. */
        public boolean isFor(@Nullable String value) {
            return valueHash == Objects.hashCode(value);
        }
    }

    /**
     * A {@link Version} with credits in place of its values.
     *
     * @param credits by slot; null for a key, and for a value that nothing has stated
     */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    public record TracedVersion(
            long from, Statement cause, @Nullable Credit[] credits) {}

    /**
     * A change of a value in place, which the versions don't show: an SCD1 value is overwritten, or a property gets its
     * first value after its version began.
     *
     * @param before what gave the value that is overwritten; null if the property had not been stated
     */
    public record Amendment(int slot, @Nullable Statement before, Statement after) {}

    private final RowLayout layout;
    private final Fold fold;
    private final LongConsumer spend;
    private final BitSet common = new BitSet();
    private final List<TracedVersion> versions = new ArrayList<>();
    private final List<Amendment> amendments = new ArrayList<>();

    /** The open version's values as of the last instant, and their credits. */
    private @Nullable String[] values;

    private final @Nullable Credit[] credits;

    private TracedHistory(RowLayout layout, LongConsumer spend) {
        this.layout = layout;
        this.fold = new Fold(layout);
        this.spend = spend;
        this.values = new String[layout.width()];
        this.credits = new Credit[layout.width()];
        fold.commonSlots().forEach(common::set);
    }

    /**
     * Traces one key.
     *
     * @param statements from {@link Timeline#inOrder}
     * @param spend is told the memory that the result takes, as it grows
     */
    public static TracedHistory of(
            RowLayout layout, String key, Timeline timeline, List<Statement> statements, LongConsumer spend) {
        TracedHistory history = new TracedHistory(layout, spend);
        history.trace(key, statements, timeline.withValues(statements));
        return history;
    }

    /** In order of time. */
    public List<TracedVersion> versions() {
        return versions;
    }

    /** In order of time. */
    public List<Amendment> amendments() {
        return amendments;
    }

    private void trace(String key, List<Statement> statements, List<Statement> withValues) {
        Fold.State state = fold.start(List.of());
        List<Version> folded = new ArrayList<>(2);
        int start = 0;
        for (int end = 1; end <= statements.size(); end++) {
            if (end < statements.size()
                    && statements.get(end).time() == statements.get(start).time()) {
                continue;
            }
            List<Statement> instant = withValues.subList(start, end);
            start = end;
            folded.clear();
            fold.forEachVersion(state, instant, folded::add);
            if (!folded.isEmpty()) {
                Version open = folded.get(folded.size() - 1);
                take(open, fold.complete(key, open.values().clone(), state), lastToState(instant));
            }
        }
        for (TracedVersion version : versions) {
            common.stream().forEach(slot -> version.credits()[slot] = credits[slot]);
        }
    }

    /** Takes the open version and its values at the end of an instant, with that instant's statements by slot. */
    private void take(Version open, @Nullable String[] now, @Nullable Statement[] stating) {
        boolean first = versions.isEmpty();
        boolean starts = first || versions.get(versions.size() - 1).from() != open.from();
        if (starts) {
            spend.accept(VERSION_BYTES + (long) Long.BYTES * credits.length);
            Statement cause = Objects.requireNonNull(open.cause()).withoutValues();
            versions.add(new TracedVersion(open.from(), cause, credits.clone()));
        }
        for (int slot = 0; slot < layout.sourceSystem(); slot++) {
            Statement statement = stating[slot];
            Credit before = credits[slot];
            boolean differs = !Objects.equals(values[slot], now[slot]);
            if (statement == null || (before != null && !differs)) {
                continue;
            }
            spend.accept(CREDIT_BYTES);
            credits[slot] = new Credit(statement, Objects.hashCode(now[slot]));
            versions.get(versions.size() - 1).credits()[slot] = credits[slot];
            if (differs && !first && (!starts || common.get(slot))) {
                amendments.add(new Amendment(slot, before == null ? null : before.statement(), statement));
            }
        }
        values = now;
    }

    /** For each slot, the last of the statements that states it. */
    private @Nullable Statement[] lastToState(List<Statement> statements) {
        @Nullable Statement[] last = new Statement[layout.width()];
        int[] statable = layout.statable();
        for (Statement statement : statements) {
            @Nullable String[] stated = statement.values();
            Statement kept = statement.withoutValues();
            for (int slot : statable) {
                if (stated != null && ValueText.stated(stated[slot])) {
                    last[slot] = kept;
                }
            }
        }
        return last;
    }
}
