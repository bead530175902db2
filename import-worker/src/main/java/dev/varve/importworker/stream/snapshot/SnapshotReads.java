package dev.varve.importworker.stream.snapshot;

import dev.varve.events.LogPositions;
import dev.varve.events.SourceInfo;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.Origin;
import dev.varve.importworker.stream.event.DatedEvent;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.snapshot.SnapshotRunTable.Run;
import dev.varve.importworker.stream.sourcetable.TopicTableStore;
import dev.varve.importworker.stream.sourcetable.TopicTableStore.SourceTable;
import dev.varve.importworker.stream.state.EventHeader;
import dev.varve.importworker.stream.state.EventId;
import dev.varve.importworker.stream.state.StateStore;
import dev.varve.importworker.stream.state.StateWarningTable;
import dev.varve.model.Import;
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

/** Notes where one batch has the reads of snapshots, and warns of a snapshot that leaves vanished keys alive. */
public final class SnapshotReads {
    private static final String UNMARKED_WARNING =
            "A snapshot's reads don't say where it ends, so the keys that it lacks stay alive despite"
                    + " `snapshots: complete`. Have flattening add the field source.snapshot, then take a new snapshot.";

    private record TableInLane(long tableId, int lane) {}

    private final StreamImport streamImport;
    private final List<Run> runs = new ArrayList<>();

    /** The index of each run that the next read may extend. */
    private final Map<TableInLane, Integer> open = new HashMap<>();

    /** The reads that end a snapshot and that this batch stages. */
    private final Set<EventId> admittedEnds = new HashSet<>();

    /** The reads that end a snapshot of all tables, be they staged or skipped. */
    private final Set<EventId> endsOfAll = new HashSet<>();

    private final Set<SourceTable> snapshotted = new LinkedHashSet<>();
    private final Map<SourceTable, Long> earliestChanges = new HashMap<>();

    /** The time of each table's last such read. */
    private final Map<SourceTable, Long> incrementalReads = new HashMap<>();

    private final Map<SourceTable, Long> unmarkedReads = new HashMap<>();

    public SnapshotReads(StreamImport streamImport) {
        this.streamImport = streamImport;
    }

    /** {@code admitted} is false for an event that a reprocess reads, but leaves as it was staged. */
    public void note(DatedEvent arrival, SourceTable table, boolean admitted) {
        EventHeader mark = arrival.header();
        if (mark.kind() == Observation.Kind.ABSENT || mark.kind() == Observation.Kind.TOMBSTONE) {
            return;
        }
        long time = Origin.sourceTime(mark.origin(), mark.time());
        SourceInfo.Snapshot marker = arrival.source().snapshot();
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
        TableInLane place = new TableInLane(Origin.tableOf(mark.origin()), mark.partitionId());
        Integer last = open.get(place);
        if (last != null && !starts && !ends && continues(runs.get(last), mark, time)) {
            runs.set(last, runs.get(last).extended(mark.offset(), time));
            return;
        }
        snapshotted.add(table);
        open.put(place, runs.size());
        runs.add(runOf(mark, table, starts, ends));
        if (ends && admitted) {
            admittedEnds.add(mark.eventId());
        }
        if (marker == SourceInfo.Snapshot.LAST_OF_ALL) {
            endAll(mark, admitted);
        }
    }

    /** Takes an event of a table that the import leaves out, which may still be the last read of the snapshot. */
    public void noteSkipped(DatedEvent arrival, SourceTable table, boolean admitted) {
        if (arrival.source().snapshot() == SourceInfo.Snapshot.LAST_OF_ALL && isComplete()) {
            runs.add(runOf(arrival.header(), table, false, true));
            endAll(arrival.header(), admitted);
        }
    }

    private void endAll(EventHeader mark, boolean admitted) {
        open.keySet().removeIf(place -> place.lane() == mark.partitionId());
        if (admitted) {
            endsOfAll.add(mark.eventId());
        }
    }

    private static Run runOf(EventHeader mark, SourceTable table, boolean starts, boolean ends) {
        long time = Origin.sourceTime(mark.origin(), mark.time());
        return new Run(
                table.topic(),
                Origin.tableOf(mark.origin()),
                table.name().toString(),
                mark.partitionId(),
                mark.offset(),
                mark.offset(),
                time,
                time,
                mark.position(),
                starts,
                ends);
    }

    private boolean isComplete() {
        return streamImport.definition().snapshots() == Import.Snapshots.COMPLETE;
    }

    /** The topics in which the batch has the last read of a snapshot. */
    public Set<String> endedTopics() {
        return runs.stream().filter(Run::ends).map(Run::topic).collect(Collectors.toSet());
    }

    /** {@code topicEnds} has the ends of the partitions of {@link #endedTopics}, if they were asked for. */
    public void write(StateStore memory, Map<String, List<Long>> topicEnds, Set<String> warnings) {
        boolean complete = isComplete();
        SnapshotRunTable stored = new SnapshotRunTable(memory);
        TopicTableStore tables = new TopicTableStore(memory);
        for (Run run : runs) {
            EventId slot = new EventId(run.lane(), run.firstOffset());
            stored.add(
                    run,
                    complete && admittedEnds.contains(slot),
                    complete && endsOfAll.contains(slot),
                    topicEnds.get(run.topic()));
        }
        earliestChanges.forEach(tables::noteChange);
        StateWarningTable states = new StateWarningTable(memory);
        incrementalReads.forEach((table, time) ->
                warnings.add(states.vanishedKeysStay(table.topic(), table.id(), time, incrementalWarning(table))));
        if (complete) {
            warnOfMissingEnds(stored, states, warnings);
            unmarkedReads.forEach((table, time) ->
                    warnings.add(states.vanishedKeysStay(table.topic(), table.id(), time, UNMARKED_WARNING)));
        }
        if (!complete && !(snapshotted.isEmpty() && earliestChanges.isEmpty())) {
            snapshotted.addAll(earliestChanges.keySet());
            tables.all().stream()
                    .filter(table -> snapshotted.stream()
                            .anyMatch(seen -> seen.topic().equals(table.topic())
                                    && seen.name().equals(table.name())))
                    .filter(table -> mayHaveLostKeys(table, stored))
                    .forEach(table -> warnings.add(states.vanishedKeysStay(
                            table.topic(), table.id(), Long.MIN_VALUE, vanishedKeysWarning(table))));
        }
    }

    /** Debezium 1 marks no end in a topic that lacks the snapshot's last table. If an end does come, the warning goes. */
    private void warnOfMissingEnds(SnapshotRunTable stored, StateWarningTable states, Set<String> warnings) {
        Set<String> ended = endedTopics();
        for (SourceTable table : snapshotted) {
            if (ended.contains(table.topic()) || unmarkedReads.containsKey(table)) {
                continue;
            }
            List<Run> all = stored.of(table.topic(), table.id());
            if (TopicSnapshot.awaitsUnmarkedEnd(all) && mayHaveLostKeys(table, stored)) {
                long time = all.stream().mapToLong(Run::from).max().orElseThrow();
                warnings.add(states.vanishedKeysStay(table.topic(), table.id(), time, missingEndWarning(table)));
            }
        }
    }

    /** Debezium 1 dates each read of a snapshot by itself, but gives all one position. */
    private static boolean continues(Run run, EventHeader mark, long time) {
        return !run.ends()
                && Arrays.equals(run.position(), mark.position())
                && (time == run.until() || LogPositions.isLogged(mark.position()));
    }

    /** Whether the table has a snapshot that follows other events of it. */
    private static boolean mayHaveLostKeys(SourceTable table, SnapshotRunTable stored) {
        List<Run> all = stored.of(table.topic(), table.id());
        if (all.isEmpty()) {
            return false;
        }
        long firstChange = Objects.requireNonNullElse(table.firstChange(), Long.MAX_VALUE);
        return all.stream().anyMatch(run -> run.from() > firstChange)
                || TopicSnapshot.spanSeveralSnapshots(all)
                || stored.coverage(table.topic()).values().stream()
                        .anyMatch(lane -> lane.untrackedUntil() > 0
                                && all.stream()
                                        .anyMatch(
                                                run -> run.lane() == lane.lane().id()
                                                        && run.firstOffset() >= lane.untrackedUntil()));
    }

    private static String incrementalWarning(SourceTable table) {
        return ("The topic %s has an incremental snapshot%s. Keys that it lacks stay alive, since it marks neither its"
                        + " start nor its end. To delete keys that have vanished, have the source send a blocking or"
                        + " initial snapshot, to an import with `snapshots: complete`.")
                .formatted(table.topic(), ofName(table));
    }

    private static String missingEndWarning(SourceTable table) {
        return ("The topic %s has a new snapshot%s but not its last read so far, so the keys that it lacks stay alive."
                        + " Debezium 1 marks that read only in the last of its tables: route them into one topic, or take"
                        + " the snapshot with Debezium 2 or later.")
                .formatted(table.topic(), ofName(table));
    }

    private static String ofName(SourceTable table) {
        return table.name().isNamed() ? " of " + table.name() : "";
    }

    private String vanishedKeysWarning(SourceTable table) {
        return ("The topic %s has a new snapshot%s. Keys that it lacks stay alive, since a filtered snapshot looks like a"
                        + " whole one. If the topic's snapshots have every row, give the import `snapshots: complete` and run"
                        + " `varve reprocess %s`.")
                .formatted(table.topic(), ofName(table), streamImport.entity().slug());
    }
}
