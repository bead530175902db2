package dev.varve.importworker.stream.snapshot;

import dev.varve.events.LogPositions;
import dev.varve.fold.observation.SnapshotWindow;
import dev.varve.importworker.stream.snapshot.SnapshotRunTable.Coverage;
import dev.varve.importworker.stream.snapshot.SnapshotRunTable.Run;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The reads of one snapshot of one table, in all partitions of its topic.
 *
 * @param start the run with the read that is marked as the first, which a table of one row and Debezium 1 don't have
 */
record TopicSnapshot(Run end, @Nullable Run start, List<Run> runs) {
    /**
     * Picks a snapshot's runs from all of its table's. The reads of an attempt that was interrupted are left out where
     * they can be told apart. In doubt a read counts as the snapshot's, which can only keep a key alive.
     */
    static TopicSnapshot endingWith(Run end, List<Run> ofTable) {
        long previousEnd = ofTable.stream()
                .filter(run -> run.ends() && run.until() < end.from())
                .mapToLong(Run::until)
                .max()
                .orElse(Long.MIN_VALUE);
        long nextStart = ofTable.stream()
                .filter(run -> (run.starts() || run.ends()) && run.from() > end.until() && !isParallelThread(run, end))
                .mapToLong(Run::from)
                .min()
                .orElse(Long.MAX_VALUE);
        // Threads that share a table's snapshot have one position, but each has its own time.
        List<Run> candidates = ofTable.stream()
                .filter(run -> run.from() > previousEnd && run.from() < nextStart)
                .filter(run -> run.from() <= end.until() || samePosition(run, end))
                .toList();
        Run start = candidates.stream()
                .filter(Run::starts)
                .max(Comparator.comparingLong(Run::from))
                .orElse(null);
        // Without a marked start, only a position that the reads share tells them from an interrupted attempt's.
        if (start == null && !sharesPosition(end, candidates)) {
            return new TopicSnapshot(end, null, candidates);
        }
        long startedAt = start == null ? end.from() : Math.min(start.from(), end.from());
        return new TopicSnapshot(
                end, start, filter(candidates, run -> samePosition(run, end) || run.until() >= startedAt));
    }

    /**
     * Debezium 1 reads one table after another, and marks only the very last read. Given that read, this finds where
     * the same snapshot ends in another table. It finds nothing in a table that marks its starts, and so its own ends.
     */
    static Optional<Run> unmarkedEnd(Run lastOfAll, List<Run> ofTable) {
        return ofTable.stream()
                .filter(run -> run.from() <= lastOfAll.until())
                .max(Comparator.comparingLong(Run::until)
                        .thenComparing(Run::ends)
                        .thenComparingLong(Run::lastOffset))
                // Reads that share another position are an interrupted attempt's, or another connector's.
                .filter(end -> samePosition(end, lastOfAll)
                        || (!sharesPosition(end, ofTable) && database(end).equals(database(lastOfAll))))
                .filter(end -> endingWith(end, ofTable).start() == null);
    }

    /** Whether the table's latest reads are of a snapshot that has marked neither its start nor, so far, its end. */
    static boolean awaitsUnmarkedEnd(List<Run> ofTable) {
        long latestEnd =
                ofTable.stream().filter(Run::ends).mapToLong(Run::until).max().orElse(Long.MIN_VALUE);
        List<Run> later = filter(ofTable, run -> run.from() > latestEnd);
        return !later.isEmpty() && later.stream().noneMatch(Run::starts);
    }

    /** Whether those runs of one table are of more than one snapshot. */
    static boolean spanSeveralSnapshots(List<Run> ofTable) {
        Run earliest = ofTable.stream().min(Comparator.comparingLong(Run::from)).orElse(null);
        long firstEnd =
                ofTable.stream().filter(Run::ends).mapToLong(Run::until).min().orElse(Long.MAX_VALUE);
        return earliest != null
                && ofTable.stream()
                        .filter(run -> !samePosition(run, earliest))
                        .anyMatch(run -> run.from() > firstEnd
                                || (run.from() > earliest.until()
                                        && (run.starts() || LogPositions.isLogged(run.position()))));
    }

    SnapshotWindow window() {
        Map<Integer, SnapshotWindow.Offsets> offsets = new HashMap<>();
        runs.forEach(run -> offsets.merge(
                run.lane(),
                new SnapshotWindow.Offsets(run.firstOffset(), run.lastOffset()),
                SnapshotWindow.Offsets::span));
        return new SnapshotWindow(
                runs.stream().mapToLong(Run::from).min().orElseThrow(),
                runs.stream().mapToLong(Run::until).max().orElseThrow(),
                offsets);
    }

    /**
     * Whether some of its reads may be among events that were never read. That is ruled out if it was written after the
     * import went on past the gap, or if the only gap lies before its first read in the same partition.
     */
    boolean mayBeIncomplete(Map<Integer, Coverage> lanes) {
        boolean olderThanGap = false;
        for (Run run : runs) {
            Coverage lane = Objects.requireNonNull(lanes.get(run.lane()));
            if (lane.retired() || (start == null && run.firstOffset() < lane.untrackedUntil())) {
                return true;
            }
            olderThanGap |= run.firstOffset() < lane.endAtGap();
        }
        return olderThanGap
                && lanes.values().stream()
                        .filter(lane -> !lane.retired() && lane.gapEnd() > 0)
                        .anyMatch(lane -> start == null
                                || start.lane() != lane.lane().id()
                                || start.firstOffset() < lane.gapEnd());
    }

    /** A thread's first read may be dated after another thread's last; it still precedes that one in their lane. */
    private static boolean isParallelThread(Run run, Run end) {
        return !run.ends()
                && samePosition(run, end)
                && (run.lane() != end.lane() || run.firstOffset() < end.firstOffset());
    }

    /** Whether several of the reads have that run's position. */
    private static boolean sharesPosition(Run run, List<Run> runs) {
        List<Run> there = filter(runs, other -> samePosition(other, run));
        return there.size() > 1 || there.stream().anyMatch(one -> one.firstOffset() < one.lastOffset());
    }

    /** The first part of the table's qualified name. */
    private static String database(Run run) {
        return run.tableName().substring(0, run.tableName().indexOf('.') + 1);
    }

    private static boolean samePosition(Run one, Run other) {
        return LogPositions.isLogged(one.position()) && Arrays.equals(one.position(), other.position());
    }

    private static List<Run> filter(List<Run> runs, Predicate<Run> condition) {
        return runs.stream().filter(condition).toList();
    }
}
