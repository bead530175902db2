package dev.varve.core.fold;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One key's events in one partition, whose order says what is a replay, a clock's error or a mere tombstone. */
final class Lane {
    private final List<Step> steps;

    /** For a replay, the index of the event that it repeats; else -1. */
    private final int[] original;

    private record Identity(
            ByteBuffer position,
            long time,
            Step.Action action,
            @Nullable UUID digest) {}

    private Lane(List<Step> steps) {
        this.steps = steps;
        this.original = new int[steps.size()];
    }

    /** The steps that count, at their corrected times. */
    static List<Step> settle(List<Step> steps) {
        if (steps.size() == 1 && steps.get(0).action() == Step.Action.STATE) {
            return steps;
        }
        steps.sort(Comparator.comparingLong(Step::offset));
        Lane lane = new Lane(steps);
        lane.findReplays();
        lane.lift();
        return markLeaving(lane.placeTombstones());
    }

    private void findReplays() {
        Map<Identity, Integer> first = new HashMap<>();
        for (int i = 0; i < steps.size(); i++) {
            Step step = steps.get(i);
            Observation event = step.observation();
            UUID digest = event == null ? null : event.digest();
            // A digest covers the source's time. Where the source gave none, a replay has its envelope's new one.
            long time = digest == null ? step.time() : 0;
            Integer earlier = step.position() == null
                    ? null
                    : first.putIfAbsent(new Identity(ByteBuffer.wrap(step.position()), time, step.action(), digest), i);
            original[i] = earlier == null ? -1 : earlier;
        }
    }

    /** Raises each time to the latest among the events with an earlier offset and no later position. */
    private void lift() {
        // Times rise with positions in this map, so the floor of a position is the latest time up to it.
        NavigableMap<byte[], Long> latest = new TreeMap<>(Arrays::compareUnsigned);
        for (int i = 0; i < steps.size(); i++) {
            Step step = steps.get(i);
            byte[] position = step.position();
            if (position == null
                    || original[i] >= 0
                    || (step.observation() != null && !step.observation().lifts())) {
                continue;
            }
            Map.Entry<byte[], Long> before = latest.floorEntry(position);
            if (before != null && before.getValue() >= step.time()) {
                steps.set(i, step.at(before.getValue(), position));
                continue;
            }
            latest.put(position, step.time());
            for (Map.Entry<byte[], Long> after = latest.higherEntry(position);
                    after != null && after.getValue() <= step.time();
                    after = latest.higherEntry(position)) {
                latest.remove(after.getKey());
            }
        }
    }

    private List<Step> placeTombstones() {
        List<Step> kept = new ArrayList<>(steps.size());
        Step last = null;
        for (int i = 0; i < steps.size(); i++) {
            Step step = steps.get(i);
            if (original[i] >= 0 || (step.tombstone() && redundant(i))) {
                continue;
            }
            if (step.tombstone()) {
                long time = Math.min(step.time(), timeOfNextEvent(i));
                step = last == null ? step.at(time, null) : step.at(Math.max(time, last.time()), last.position());
            }
            kept.add(step);
            last = last == null || Step.ORDER.compare(step, last) > 0 ? step : last;
        }
        return kept;
    }

    /** A tombstone has no position, so a replayed one is known by its neighbours. */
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
            if (original[i] < 0 && !steps.get(i).tombstone()) {
                return steps.get(i).time();
            }
        }
        return Long.MAX_VALUE;
    }

    private static List<Step> markLeaving(List<Step> steps) {
        Step next = null;
        for (int i = steps.size() - 1; i >= 0; i--) {
            Step step = steps.get(i);
            boolean leaves = step.action() != Step.Action.STATE;
            if (next != null && next.time() == step.time() && Arrays.equals(next.position(), step.position())) {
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
