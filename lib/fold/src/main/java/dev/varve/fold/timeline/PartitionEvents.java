package dev.varve.fold.timeline;

import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.Origin;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * One key's events in one partition. Their offsets give them an order, from which this class finds the replays,
 * corrects a clock that stepped back, and tells a tombstone that deletes from one that only follows a delete.
 */
final class PartitionEvents {
    private static final Comparator<Step> BY_OFFSET = Comparator.comparingLong(Step::offset);

    private final List<Step> steps;

    /** For a replay, the index of the event that it repeats; else -1. */
    private final int[] original;

    private record Identity(
            ByteBuffer position,
            long time,
            Step.Action action,
            @Nullable UUID digest,
            long truncatedTable) {}

    PartitionEvents(List<Step> unordered) {
        steps = new ArrayList<>(unordered);
        steps.sort(BY_OFFSET);
        original = new int[steps.size()];
        findReplays();
        lift();
    }

    /** The steps that fall under the rule of {@link BackdatedEvents}, each with its place in the source's log. */
    List<Step> followingRows() {
        List<Step> logged = new ArrayList<>();
        ClockLift clock = new ClockLift();
        for (int i = 0; i < steps.size(); i++) {
            Step step = steps.get(i);
            byte[] position = step.position();
            if (original[i] < 0 && position != null && Origin.followsRow(step.origin())) {
                long loggedAt = clock.lifted(position, Origin.sourceTime(step.origin(), step.time()));
                logged.add(step.at(step.time(), loggedAt, position));
            }
        }
        return markLeaving(logged, Step::loggedAt);
    }

    /** Replaces a step of {@link #followingRows} by what {@link BackdatedEvents} has made of it. */
    void replace(Step step) {
        steps.set(Collections.binarySearch(steps, step, BY_OFFSET), step);
    }

    /** The steps that count, at their corrected times. */
    List<Step> settled() {
        return markLeaving(placeTombstones(), Step::time);
    }

    private void findReplays() {
        Map<Identity, Integer> first = new HashMap<>();
        for (int i = 0; i < steps.size(); i++) {
            Step step = steps.get(i);
            Observation event = step.observation();
            UUID digest = event == null ? null : event.digest();
            // A digest includes the source's time. The step's own time may be the envelope's, which a replay changes.
            long time = digest == null ? step.time() : 0;
            // One statement can truncate several tables.
            long table = event == null ? Origin.tableOf(step.origin()) : Origin.UNKNOWN_TABLE;
            Integer earlier = step.position() == null
                    ? null
                    : first.putIfAbsent(
                            new Identity(ByteBuffer.wrap(step.position()), time, step.action(), digest, table), i);
            original[i] = earlier == null ? -1 : earlier;
        }
    }

    /** Raises each time to the latest among the events with an earlier offset and no later position. */
    private void lift() {
        ClockLift clock = new ClockLift();
        for (int i = 0; i < steps.size(); i++) {
            Step step = steps.get(i);
            byte[] position = step.position();
            Observation event = step.observation();
            if (position != null && original[i] < 0 && (event == null || event.lifts())) {
                long time = clock.lifted(position, step.time());
                if (time != step.time()) {
                    steps.set(i, step.at(time));
                }
            }
        }
    }

    /**
     * Drops replays and redundant tombstones. Any other {@linkplain Step#undated undated} event is moved as far as
     * needed to keep it between its neighbours.
     */
    private List<Step> placeTombstones() {
        List<Step> kept = new ArrayList<>(steps.size());
        Step last = null;
        for (int i = 0; i < steps.size(); i++) {
            Step step = steps.get(i);
            if (original[i] >= 0 || (step.tombstone() && redundant(i))) {
                continue;
            }
            if (step.undated()) {
                long time = Math.min(step.time(), timeOfNextEvent(i));
                step = last == null
                        ? step.at(time)
                        : step.at(Math.max(time, last.time()), last.loggedAt(), last.position());
            }
            kept.add(step);
            last = last == null || Step.ORDER.compare(step, last) > 0 ? step : last;
        }
        return kept;
    }

    /**
     * Whether a tombstone follows a delete, or is a replay. It has no log position, so it counts as a replay if its
     * neighbour is one and the neighbour's original had a tombstone on the same side.
     */
    private boolean redundant(int tombstone) {
        int before = tombstone - 1;
        int after = tombstone + 1;
        return (before >= 0 && steps.get(before).action() == Step.Action.DELETE)
                || (before >= 0
                        && original[before] >= 0
                        && steps.get(original[before] + 1).tombstone())
                || (after < steps.size()
                        && original[after] > 0
                        && steps.get(original[after] - 1).tombstone());
    }

    private long timeOfNextEvent(int index) {
        for (int i = index + 1; i < steps.size(); i++) {
            if (original[i] < 0 && !steps.get(i).undated()) {
                return steps.get(i).time();
            }
        }
        return Long.MAX_VALUE;
    }

    /** Sets {@link Step#leaves} in each group of steps with one instant and position that ends with a delete. */
    private static List<Step> markLeaving(List<Step> steps, ToLongFunction<Step> instant) {
        Step next = null;
        for (int i = steps.size() - 1; i >= 0; i--) {
            Step step = steps.get(i);
            boolean leaves = step.action() != Step.Action.STATE;
            if (next != null
                    && instant.applyAsLong(next) == instant.applyAsLong(step)
                    && Arrays.equals(next.position(), step.position())) {
                leaves = next.leaves();
            }
            if (leaves) {
                steps.set(i, step.leaving());
            }
            next = steps.get(i);
        }
        return steps;
    }
}
