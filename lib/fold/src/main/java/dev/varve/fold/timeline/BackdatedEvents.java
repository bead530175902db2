package dev.varve.fold.timeline;

import dev.varve.fold.observation.Origin;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Under a {@code time} column, an event takes back the events of its source row that are earlier in the log and have a
 * later date. If a row is dated June 1 and then corrected to March 1, its June values never held.
 *
 * <p>A step that is taken back is moved to the instant of the one that takes it back, where only the last state counts.
 * So it starts no version, but still gives the values that the later event leaves out. If the later event is a delete,
 * it gives nothing.
 */
final class BackdatedEvents {
    /**
     * The order that the events would have without a {@code time} column: by the source's time, then by log position.
     * Positions alone would not do, since a snapshot's are made up and a failover starts them again.
     */
    private static final Comparator<Step> LOG_ORDER =
            Comparator.comparingLong(Step::loggedAt).thenComparing(Step.AT_ONE_INSTANT);

    /**
     * A summary of the events that follow a step in the log.
     *
     * @param time their earliest date
     * @param index the place in the log of the first of them
     * @param deletes whether that first one deletes the row
     */
    private record Later(long time, int index, boolean deletes) {
        static @Nullable Later merge(@Nullable Later one, @Nullable Later other) {
            if (one == null || other == null) {
                return one == null ? other : one;
            }
            Later first = one.index < other.index ? one : other;
            return new Later(Math.min(one.time, other.time), first.index, first.deletes);
        }
    }

    private final Map<Long, Later> ofRow = new HashMap<>();

    /** By table, the events that concern all of its rows. */
    private final Map<Long, Later> ofAllRows = new HashMap<>();

    /** By table, all of its events. */
    private final Map<Long, Later> ofTable = new HashMap<>();

    private BackdatedEvents() {}

    /** Takes one key's steps of one import that have a source row, and returns each at the time at which it counts. */
    static List<Step> apply(List<Step> steps) {
        List<Step> log = new ArrayList<>(steps);
        log.sort(LOG_ORDER);
        BackdatedEvents rule = new BackdatedEvents();
        for (int index = log.size() - 1; index >= 0; index--) {
            log.set(index, rule.place(log.get(index), index));
        }
        return log;
    }

    /** Dates a step by the events that follow it in the log. Call it from the last step to the first. */
    private Step place(Step step, int index) {
        Origin origin = Objects.requireNonNull(step.origin());
        Later later = origin.row() == Origin.ANY_ROW
                ? ofTable.get(origin.table())
                : Later.merge(ofRow.get(origin.row()), ofAllRows.get(origin.table()));
        Step placed = step;
        if (later != null && later.time() < step.time()) {
            boolean lost = later.deletes() && step.action() == Step.Action.STATE;
            placed = (lost ? step.takenBack() : step).at(later.time());
        }
        Later own = new Later(placed.time(), index, placed.action() != Step.Action.STATE);
        ofTable.merge(origin.table(), own, Later::merge);
        if (origin.row() != Origin.ANY_ROW) {
            ofRow.merge(origin.row(), own, Later::merge);
        }
        if (origin.formerRow() == Origin.ANY_ROW) {
            ofAllRows.merge(origin.table(), own, Later::merge);
        } else {
            ofRow.merge(origin.formerRow(), own, Later::merge);
        }
        return placed;
    }
}
