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
record TopicSnapshot(SnapshotRun end, @Nullable SnapshotRun start, List<SnapshotRun> runs) {
    /**
     * Picks from all runs of a table those of the snapshot with that end. The reads of an interrupted attempt are left
     * out where they can be told apart. In doubt a read counts as the snapshot's, which can only keep a key alive.
     */
    static TopicSnapshot endingWith(SnapshotRun end, List<SnapshotRun> ofTable) {
        long previousEnd = ofTable.stream()
                .filter(run -> run.ends() && run.until() < end.from())
                .mapToLong(SnapshotRun::until)
                .max()
                .orElse(Long.MIN_VALUE);
        long nextStart = ofTable.stream()
                .filter(run -> (run.starts() || run.ends()) && run.from() > end.until() && !isParallelThread(run, end))
                .mapToLong(SnapshotRun::from)
                .min()
                .orElse(Long.MAX_VALUE);
        // Threads that share a table's snapshot have one position, but each has its own time.
        List<SnapshotRun> candidates = ofTable.stream()
                .filter(run -> run.from() > previousEnd && run.from() < nextStart)
                .filter(run -> run.from() <= end.until() || samePosition(run, end))
                .toList();
        SnapshotRun start = candidates.stream()
                .filter(SnapshotRun::starts)
                .max(Comparator.comparingLong(SnapshotRun::from))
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
    static Optional<SnapshotRun> unmarkedEnd(SnapshotRun lastOfAll, List<SnapshotRun> ofTable) {
        return ofTable.stream()
                .filter(run -> run.from() <= lastOfAll.until())
                .max(Comparator.comparingLong(SnapshotRun::until)
                        .thenComparing(SnapshotRun::ends)
                        .thenComparingLong(SnapshotRun::lastOffset))
                // Reads that share another position are an interrupted attempt's, or another connector's.
                .filter(end -> samePosition(end, lastOfAll)
                        || (!sharesPosition(end, ofTable) && database(end).equals(database(lastOfAll))))
                .filter(end -> endingWith(end, ofTable).start() == null);
    }

    /** Whether the table's latest reads are of a snapshot that has marked neither its start nor, so far, its end. */
    static boolean awaitsUnmarkedEnd(List<SnapshotRun> ofTable) {
        long latestEnd = ofTable.stream()
                .filter(SnapshotRun::ends)
                .mapToLong(SnapshotRun::until)
                .max()
                .orElse(Long.MIN_VALUE);
        List<SnapshotRun> later = filter(ofTable, run -> run.from() > latestEnd);
        return !later.isEmpty() && later.stream().noneMatch(SnapshotRun::starts);
    }

    /** Whether those runs of one table are of more than one snapshot. */
    static boolean spanSeveralSnapshots(List<SnapshotRun> ofTable) {
        SnapshotRun earliest = ofTable.stream()
                .min(Comparator.comparingLong(SnapshotRun::from))
                .orElse(null);
        long firstEnd = ofTable.stream()
                .filter(SnapshotRun::ends)
                .mapToLong(SnapshotRun::until)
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
                runs.stream().mapToLong(SnapshotRun::from).min().orElseThrow(),
                runs.stream().mapToLong(SnapshotRun::until).max().orElseThrow(),
                offsets);
    }

    /**
     * Whether some of its reads may lie in a gap, among events that Kafka dropped before they were read. That is ruled
     * out if the snapshot was written after the import went on past the gap, or if the only gap lies before its first
     * read in the same partition.
     */
    boolean mayBeIncomplete(Map<Integer, Coverage> partitions) {
        boolean olderThanGap = false;
        for (SnapshotRun run : runs) {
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
    private static boolean isParallelThread(SnapshotRun run, SnapshotRun end) {
        return !run.ends()
                && samePosition(run, end)
                && (run.partitionId() != end.partitionId() || run.firstOffset() < end.firstOffset());
    }

    /** Whether several of the reads have that run's position. */
    private static boolean sharesPosition(SnapshotRun run, List<SnapshotRun> runs) {
        List<SnapshotRun> there = filter(runs, other -> samePosition(other, run));
        return there.size() > 1 || there.stream().anyMatch(one -> one.firstOffset() < one.lastOffset());
    }

    /** The first part of the table's qualified name. */
    private static String database(SnapshotRun run) {
        return run.tableName().substring(0, run.tableName().indexOf('.') + 1);
    }

    private static boolean samePosition(SnapshotRun one, SnapshotRun other) {
        return LogPositions.isLogged(one.position()) && Arrays.equals(one.position(), other.position());
    }

    private static List<SnapshotRun> filter(List<SnapshotRun> runs, Predicate<SnapshotRun> condition) {
        return runs.stream().filter(condition).toList();
    }
}
