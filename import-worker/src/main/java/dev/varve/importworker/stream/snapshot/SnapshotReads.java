package dev.varve.importworker.stream.snapshot;

import com.google.common.collect.Sets;
import dev.varve.events.LogPositions;
import dev.varve.events.SourceInfo;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.Origin;
import dev.varve.importworker.stream.event.DatedEvent;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.snapshot.SnapshotRunTable.Coverage;
import dev.varve.importworker.stream.sourcetable.TopicTable;
import dev.varve.importworker.stream.sourcetable.TopicTableStore;
import dev.varve.importworker.stream.state.EventHeader;
import dev.varve.importworker.stream.state.EventId;
import dev.varve.importworker.stream.state.StateStore;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** Notes where the reads of snapshots lie in one batch, and warns of a snapshot that leaves vanished keys alive. */
public final class SnapshotReads {
    private static final String UNMARKED_WARNING =
            "A snapshot's reads don't say where it ends, so the keys that it lacks stay alive despite"
                    + " `snapshots: complete`. Have flattening add the field source.snapshot, then take a new snapshot.";

    private record TableInPartition(long tableId, int partitionId) {}

    private final StreamImport streamImport;
    private final List<SnapshotReadRun> runs = new ArrayList<>();

    /** For each table and partition, the index in {@link #runs} of the run that the next read may extend. */
    private final Map<TableInPartition, Integer> open = new HashMap<>();

    /** The reads that end a table's snapshot and that this batch stages. */
    private final Set<EventId> admittedEnds = new HashSet<>();

    /** The reads that end the snapshot of all tables, even if their own table is skipped. */
    private final Set<EventId> endsOfAll = new HashSet<>();

    private final Set<TopicTable> snapshotted = new LinkedHashSet<>();
    /** By table, the time of its earliest change, where that is earlier than any that is stored. */
    private final Map<TopicTable, Long> earliestChanges = new HashMap<>();

    /** By table, the time of its last read by an incremental snapshot. */
    private final Map<TopicTable, Long> incrementalReads = new HashMap<>();

    /** By table, the time of its last read that doesn't say whether it is the last. */
    private final Map<TopicTable, Long> unmarkedReads = new HashMap<>();

    public SnapshotReads(StreamImport streamImport) {
        this.streamImport = streamImport;
    }

    /**
     * Takes an event of a table that the import reads. {@code admitted} is false if {@code reprocess --since} passes
     * over it.
     */
    public void note(DatedEvent event, TopicTable table, boolean admitted) {
        EventHeader header = event.header();
        if (header.kind() == Observation.Kind.ABSENT || header.kind() == Observation.Kind.TOMBSTONE) {
            return;
        }
        long time = Origin.sourceTime(header.origin(), header.time());
        SourceInfo.Snapshot marker = event.source().snapshot();
        if (marker == SourceInfo.Snapshot.INCREMENTAL) {
            incrementalReads.merge(table, time, Math::max);
        }
        if (marker == SourceInfo.Snapshot.NO || marker == SourceInfo.Snapshot.INCREMENTAL) {
            if (table.firstChange() == null || time < table.firstChange()) {
                earliestChanges.merge(table, time, Math::min);
            }
            return;
        }
        boolean starts = marker == SourceInfo.Snapshot.FIRST;
        boolean ends = marker == SourceInfo.Snapshot.LAST || marker == SourceInfo.Snapshot.LAST_OF_ALL;
        if (marker == SourceInfo.Snapshot.UNMARKED) {
            unmarkedReads.merge(table, time, Math::max);
        }
        TableInPartition place = new TableInPartition(Origin.tableOf(header.origin()), header.partitionId());
        Integer last = open.get(place);
        if (last != null && !starts && !ends && continues(runs.get(last), header, time)) {
            runs.set(last, runs.get(last).extended(header.offset(), time));
            return;
        }
        snapshotted.add(table);
        open.put(place, runs.size());
        runs.add(runOf(header, table, starts, ends));
        if (ends && admitted) {
            admittedEnds.add(header.eventId());
        }
        if (marker == SourceInfo.Snapshot.LAST_OF_ALL) {
            endAll(header, admitted);
        }
    }

    /** Takes an event of a table that the import leaves out, which may still be the last read of the snapshot. */
    public void noteSkipped(DatedEvent event, TopicTable table, boolean admitted) {
        if (event.source().snapshot() == SourceInfo.Snapshot.LAST_OF_ALL && streamImport.hasCompleteSnapshots()) {
            runs.add(runOf(event.header(), table, false, true));
            endAll(event.header(), admitted);
        }
    }

    private void endAll(EventHeader header, boolean admitted) {
        open.keySet().removeIf(place -> place.partitionId() == header.partitionId());
        if (admitted) {
            endsOfAll.add(header.eventId());
        }
    }

    private static SnapshotReadRun runOf(EventHeader header, TopicTable table, boolean starts, boolean ends) {
        long time = Origin.sourceTime(header.origin(), header.time());
        return new SnapshotReadRun(
                table.topic(),
                Origin.tableOf(header.origin()),
                table.name().toString(),
                header.partitionId(),
                header.offset(),
                header.offset(),
                time,
                time,
                header.position(),
                starts,
                ends);
    }

    /** The topics in which the batch has the last read of a snapshot. */
    public Set<String> endedTopics() {
        return runs.stream()
                .filter(SnapshotReadRun::ends)
                .map(SnapshotReadRun::topic)
                .collect(Collectors.toSet());
    }

    /**
     * Stores the runs, and adds the warnings that this raises.
     *
     * @param topicEnds where the partitions of the {@link #endedTopics} end now, if Kafka was asked
     */
    public void write(StateStore state, Map<String, List<Long>> topicEnds, Set<String> warnings) {
        boolean complete = streamImport.hasCompleteSnapshots();
        SnapshotRunTable stored = new SnapshotRunTable(state);
        TopicTableStore tables = new TopicTableStore(state);
        for (SnapshotReadRun run : runs) {

            stored.add(
                    run,
                    complete && admittedEnds.contains(run.firstRead()),
                    complete && endsOfAll.contains(run.firstRead()),
                    topicEnds.get(run.topic()));
        }
        earliestChanges.forEach(tables::noteChange);

        incrementalReads.forEach((table, time) ->
                warnings.add(stored.warnOfVanishedKeys(table.topic(), table.id(), time, incrementalWarning(table))));
        if (complete) {
            warnOfMissingEnds(stored, warnings);
            unmarkedReads.forEach((table, time) ->
                    warnings.add(stored.warnOfVanishedKeys(table.topic(), table.id(), time, UNMARKED_WARNING)));
        } else if (!snapshotted.isEmpty() || !earliestChanges.isEmpty()) {
            warnOfNewSnapshots(tables, stored, warnings);
        }
    }

    /** A change that arrives late can show that a snapshot which was read before it is not the table's first. */
    private void warnOfNewSnapshots(TopicTableStore tables, SnapshotRunTable stored, Set<String> warnings) {
        Set<TopicTable> touched = Sets.union(snapshotted, earliestChanges.keySet());
        for (TopicTable table : tables.all()) {
            if (touched.stream()
                            .anyMatch(seen -> seen.topic().equals(table.topic())
                                    && seen.name().equals(table.name()))
                    && mayHaveLostKeys(table, stored)) {
                warnings.add(stored.warnOfVanishedKeys(
                        table.topic(), table.id(), Long.MIN_VALUE, vanishedKeysWarning(table)));
            }
        }
    }

    /**
     * Debezium 1 marks no end in a topic that lacks the snapshot's last table. The warning goes if an end does come.
     */
    private void warnOfMissingEnds(SnapshotRunTable stored, Set<String> warnings) {
        Set<String> ended = endedTopics();
        for (TopicTable table : snapshotted) {
            if (ended.contains(table.topic()) || unmarkedReads.containsKey(table)) {
                continue;
            }
            List<SnapshotReadRun> all = stored.of(table.topic(), table.id());
            if (TopicSnapshot.awaitsUnmarkedEnd(all) && mayHaveLostKeys(table, stored)) {
                long time = all.stream().mapToLong(SnapshotReadRun::from).max().orElseThrow();
                warnings.add(stored.warnOfVanishedKeys(table.topic(), table.id(), time, missingEndWarning(table)));
            }
        }
    }

    /** Whether a read belongs to the run. Debezium 1 gives each read a time of its own, but one position to all. */
    private static boolean continues(SnapshotReadRun run, EventHeader header, long time) {
        return !run.ends()
                && Arrays.equals(run.position(), header.position())
                && (time == run.until() || LogPositions.isLogged(header.position()));
    }

    /** Whether one of the table's snapshots follows other events of it. Only then can a key have vanished. */
    private static boolean mayHaveLostKeys(TopicTable table, SnapshotRunTable stored) {
        List<SnapshotReadRun> all = stored.of(table.topic(), table.id());
        if (all.isEmpty()) {
            return false;
        }
        long firstChange = Objects.requireNonNullElse(table.firstChange(), Long.MAX_VALUE);
        if (all.stream().anyMatch(run -> run.from() > firstChange) || TopicSnapshot.spanSeveralSnapshots(all)) {
            return true;
        }
        Map<Integer, Coverage> partitions = stored.coverage(table.topic());
        return all.stream().anyMatch(run -> {
            long untrackedUntil =
                    Objects.requireNonNull(partitions.get(run.partitionId())).untrackedUntil();
            return untrackedUntil > 0 && run.firstOffset() >= untrackedUntil;
        });
    }

    private static String incrementalWarning(TopicTable table) {
        return ("The topic %s has an incremental snapshot%s. Keys that it lacks stay alive, since it marks neither its"
                        + " start nor its end. To delete keys that have vanished, have the source send a blocking or"
                        + " initial snapshot, to an import with `snapshots: complete`.")
                .formatted(table.topic(), ofName(table));
    }

    private static String missingEndWarning(TopicTable table) {
        return ("The topic %s has a new snapshot%s but not its last read so far, so the keys that it lacks stay alive."
                        + " Debezium 1 marks that read only in the last of its tables: route them into one topic, or take"
                        + " the snapshot with Debezium 2 or later.")
                .formatted(table.topic(), ofName(table));
    }

    private static String ofName(TopicTable table) {
        return table.name().isNamed() ? " of " + table.name() : "";
    }

    private String vanishedKeysWarning(TopicTable table) {
        return ("The topic %s has a new snapshot%s. Keys that it lacks stay alive, since a filtered snapshot looks like a"
                        + " whole one. If the topic's snapshots have every row, give the import `snapshots: complete` and run"
                        + " `varve reprocess %s`.")
                .formatted(table.topic(), ofName(table), streamImport.entity().slug());
    }
}
