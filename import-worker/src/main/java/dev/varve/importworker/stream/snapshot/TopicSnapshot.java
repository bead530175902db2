package dev.varve.importworker.stream.snapshot;

import dev.varve.events.LogPositions;
import dev.varve.fold.observation.SnapshotWindow;
import dev.varve.importworker.stream.snapshot.SnapshotRunTable.Coverage;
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
 * @param end the run with its last read
 * @param start the run whose first read is marked as the first. Debezium 1 marks none, nor does a table of one row.
 */
record TopicSnapshot(SnapshotReadRun end, @Nullable SnapshotReadRun start, List<SnapshotReadRun> runs) {
    /**
     * Picks from all runs of a table those of the snapshot with that end. The reads of an interrupted attempt are left
     * out where they can be told apart. In doubt a read counts as the snapshot's, which can only keep a key alive.
     */
    static TopicSnapshot endingWith(SnapshotReadRun end, List<SnapshotReadRun> ofTable) {
        long previousEnd = ofTable.stream()
                .filter(run -> run.ends() && run.until() < end.from())
                .mapToLong(SnapshotReadRun::until)
                .max()
                .orElse(Long.MIN_VALUE);
        long nextStart = ofTable.stream()
                .filter(run -> (run.starts() || run.ends()) && run.from() > end.until() && !isParallelThread(run, end))
                .mapToLong(SnapshotReadRun::from)
                .min()
                .orElse(Long.MAX_VALUE);
        // Threads that share a table's snapshot have one position, but each has its own time.
        List<SnapshotReadRun> candidates = ofTable.stream()
                .filter(run -> run.from() > previousEnd && run.from() < nextStart)
                .filter(run -> run.from() <= end.until() || samePosition(run, end))
                .toList();
        SnapshotReadRun start = candidates.stream()
                .filter(SnapshotReadRun::starts)
                .max(Comparator.comparingLong(SnapshotReadRun::from))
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
     * Debezium 1 reads one table after another, and marks only the very last read of all. Given that read, this finds
     * where the same snapshot ends in another table. It finds nothing if that table's start is marked, since its end
     * then is marked too.
     */
    static Optional<SnapshotReadRun> unmarkedEnd(SnapshotReadRun lastOfAll, List<SnapshotReadRun> ofTable) {
        return ofTable.stream()
                .filter(run -> run.from() <= lastOfAll.until())
                .max(Comparator.comparingLong(SnapshotReadRun::until)
                        .thenComparing(SnapshotReadRun::ends)
                        .thenComparingLong(SnapshotReadRun::lastOffset))
                // Reads that share another position are an interrupted attempt's, or another connector's.
                .filter(end -> samePosition(end, lastOfAll)
                        || (!sharesPosition(end, ofTable) && database(end).equals(database(lastOfAll))))
                .filter(end -> endingWith(end, ofTable).start() == null);
    }

    /** Whether the table's latest reads are of a snapshot that has marked neither its start nor, so far, its end. */
    static boolean awaitsUnmarkedEnd(List<SnapshotReadRun> ofTable) {
        long latestEnd = ofTable.stream()
                .filter(SnapshotReadRun::ends)
                .mapToLong(SnapshotReadRun::until)
                .max()
                .orElse(Long.MIN_VALUE);
        List<SnapshotReadRun> later = filter(ofTable, run -> run.from() > latestEnd);
        return !later.isEmpty() && later.stream().noneMatch(SnapshotReadRun::starts);
    }

    /** Whether those runs of one table are of more than one snapshot. */
    static boolean spanSeveralSnapshots(List<SnapshotReadRun> ofTable) {
        SnapshotReadRun earliest = ofTable.stream()
                .min(Comparator.comparingLong(SnapshotReadRun::from))
                .orElse(null);
        long firstEnd = ofTable.stream()
                .filter(SnapshotReadRun::ends)
                .mapToLong(SnapshotReadRun::until)
                .min()
                .orElse(Long.MAX_VALUE);
        return earliest != null
                && ofTable.stream()
                        .filter(run -> !samePosition(run, earliest))
                        .anyMatch(run -> run.from() > firstEnd
                                || (run.from() > earliest.until()
                                        && (run.starts() || LogPositions.isLogged(run.position()))));
    }

    /** The times and offsets that the snapshot spans. A key that has no read within them has vanished. */
    SnapshotWindow window() {
        Map<Integer, SnapshotWindow.Offsets> offsets = new HashMap<>();
        runs.forEach(run -> offsets.merge(
                run.partitionId(),
                new SnapshotWindow.Offsets(run.firstOffset(), run.lastOffset()),
                SnapshotWindow.Offsets::span));
        return new SnapshotWindow(
                runs.stream().mapToLong(SnapshotReadRun::from).min().orElseThrow(),
                runs.stream().mapToLong(SnapshotReadRun::until).max().orElseThrow(),
                offsets);
    }

    /**
     * Whether some of its reads may lie in a gap, among events that Kafka dropped before they were read. That is ruled
     * out if the snapshot was written after the import went on past the gap, or if the only gap lies before its first
     * read in the same partition.
     */
    boolean mayBeIncomplete(Map<Integer, Coverage> partitions) {
        boolean olderThanGap = false;
        for (SnapshotReadRun run : runs) {
            Coverage coverage = Objects.requireNonNull(partitions.get(run.partitionId()));
            if (coverage.retired() || (start == null && run.firstOffset() < coverage.untrackedUntil())) {
                return true;
            }
            olderThanGap |= run.firstOffset() < coverage.endAtGap();
        }
        return olderThanGap
                && partitions.values().stream()
                        .filter(coverage -> !coverage.retired() && coverage.gapEnd() > 0)
                        .anyMatch(coverage -> start == null
                                || start.partitionId() != coverage.partition().id()
                                || start.firstOffset() < coverage.gapEnd());
    }

    /**
     * Whether the run is another thread's share of the same snapshot. Such a thread's first read may be dated after the
     * last read, but does not follow it in the partition.
     */
    private static boolean isParallelThread(SnapshotReadRun run, SnapshotReadRun end) {
        return !run.ends()
                && samePosition(run, end)
                && (run.partitionId() != end.partitionId() || run.firstOffset() < end.firstOffset());
    }

    /** Whether several of the reads have that run's position. */
    private static boolean sharesPosition(SnapshotReadRun run, List<SnapshotReadRun> runs) {
        List<SnapshotReadRun> there = filter(runs, other -> samePosition(other, run));
        return there.size() > 1 || there.stream().anyMatch(one -> one.firstOffset() < one.lastOffset());
    }

    /** The first part of the table's qualified name. */
    private static String database(SnapshotReadRun run) {
        return run.tableName().substring(0, run.tableName().indexOf('.') + 1);
    }

    private static boolean samePosition(SnapshotReadRun one, SnapshotReadRun other) {
        return LogPositions.isLogged(one.position()) && Arrays.equals(one.position(), other.position());
    }

    private static List<SnapshotReadRun> filter(List<SnapshotReadRun> runs, Predicate<SnapshotReadRun> condition) {
        return runs.stream().filter(condition).toList();
    }
}
