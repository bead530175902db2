package dev.varve.fold.timeline;

import java.util.Arrays;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Corrects a source's clock where it steps back. If an update is stamped 10:00:03 and the next one in the log 10:00:01,
 * both count at 10:00:03. It takes the events of one partition, in the order of their offsets.
 */
final class ClockLift {
    /** The latest time so far, by log position. Times rise with positions, so the floor entry is the latest before. */
    private final NavigableMap<byte[], Long> latest = new TreeMap<>(Arrays::compareUnsigned);

    /** The time at which the event counts: the latest among it and the earlier events with no later log position. */
    long lifted(byte[] position, long time) {
        Map.Entry<byte[], Long> before = latest.floorEntry(position);
        if (before != null && before.getValue() >= time) {
            return before.getValue();
        }
        latest.put(position, time);
        for (Map.Entry<byte[], Long> after = latest.higherEntry(position);
                after != null && after.getValue() <= time;
                after = latest.higherEntry(position)) {
            latest.remove(after.getKey());
        }
        return time;
    }
}
