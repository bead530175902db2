package dev.varve.importworker.stream.snapshot;

import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.Origin;
import dev.varve.fold.observation.SnapshotWindow;
import dev.varve.importworker.stream.event.Origins;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.intake.Intake;
import dev.varve.importworker.stream.snapshot.SnapshotRunTable.Coverage;
import dev.varve.importworker.stream.snapshot.SnapshotRunTable.Pending;
import dev.varve.importworker.stream.snapshot.SnapshotRunTable.Run;
import dev.varve.importworker.stream.state.EventHeader;
import dev.varve.importworker.stream.state.SourcePartition;
import dev.varve.importworker.stream.state.StateStore;
import dev.varve.importworker.stream.state.StateWarningTable;
import dev.varve.mapping.outcome.RejectedRow;
import dev.varve.mapping.outcome.StagedOutput;
import dev.varve.model.Import;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** Under {@code snapshots: complete}, deletes the keys that a snapshot lacks once all partitions are read past it. */
public record CompleteSnapshots(StreamImport streamImport, Intake intake) {
    /**
     * Adds the deletes that are due to a step's output.
     *
     * @param offsets for the lanes that the step reads, where they go on
     */
    public StagedOutput addTo(StagedOutput output, StateStore memory, Map<SourcePartition, Long> offsets) {
        if (streamImport.definition().snapshots() != Import.Snapshots.COMPLETE) {
            return output;
        }
        SnapshotRunTable table = new SnapshotRunTable(memory);
        for (Pending last : table.endingOthers()) {
            if (isDue(last, table.coverage(last.end().topic()), offsets)) {
                table.endOthers(
                        last.end(),
                        table.ofOtherTables(last.end()).stream()
                                .flatMap(runs -> TopicSnapshot.unmarkedEnd(last.end(), runs).stream())
                                .toList());
            }
        }
        for (Pending pending : table.pending()) {
            Run end = pending.end();
            Map<Integer, Coverage> lanes = table.coverage(end.topic());
            if (!isDue(pending, lanes, offsets)) {
                continue;
            }
            TopicSnapshot snapshot = TopicSnapshot.endingWith(end, table.of(end.topic(), end.tableId()));
            SnapshotWindow window = snapshot.window();
            if (!pending.applied() && snapshot.mayBeIncomplete(lanes)) {
                table.close(end, false);
                warn(
                        end,
                        memory,
                        output,
                        name(end, lanes)
                                + " may have lost reads before Varve got to them, so the keys that it lacks"
                                + " stay alive. Have the source send a new snapshot.");
            } else if (table.hasRejects(window, streamImport.joined())
                    || hasRejects(
                            window,
                            output.without(
                                    memory.forgotten(streamImport.entity().id())))) {
                warn(
                        end,
                        memory,
                        output,
                        name(end, lanes) + " has rejected records that may be of any key, so the keys that it"
                                + " lacks stay alive until `varve retry "
                                + streamImport.entity().slug() + "` takes those in.");
            } else {
                table.close(end, true);
                new StateWarningTable(memory).vanishedKeysDeleted(end.topic(), end.tableId(), end.until());
                intake.deleteAbsent(end.topic(), mark(end, window), window, memory, output);
            }
        }
        return output;
    }

    private static void warn(Run end, StateStore memory, StagedOutput output, String warning) {
        output.stateWarnings()
                .add(new StateWarningTable(memory).vanishedKeysStay(end.topic(), end.tableId(), end.until(), warning));
    }

    /** Whether no more of the snapshot's reads can come. */
    private static boolean isDue(Pending pending, Map<Integer, Coverage> lanes, Map<SourcePartition, Long> offsets) {
        return Objects.requireNonNull(lanes.get(pending.end().lane())).retired() || isReadPast(pending, lanes, offsets);
    }

    private static boolean isReadPast(
            Pending pending, Map<Integer, Coverage> lanes, Map<SourcePartition, Long> offsets) {
        Map<Integer, Long> nextByPartition = new HashMap<>();
        lanes.values().stream()
                .filter(coverage -> !coverage.retired())
                .forEach(coverage -> nextByPartition.put(
                        coverage.lane().partition(), coverage.lane().next()));
        offsets.forEach((lane, next) -> {
            if (lanes.containsKey(lane.id())) {
                nextByPartition.put(lane.partition(), next);
            }
        });
        return IntStream.range(0, pending.topicEnds().size())
                .allMatch(partition -> nextByPartition.getOrDefault(partition, 0L)
                        >= pending.topicEnds().get(partition));
    }

    /** Without joins, a rejected read whose key is known is staged as kept. */
    private boolean hasRejects(SnapshotWindow window, StagedOutput output) {
        for (RejectedRow reject : output.rejects()) {
            RejectedRow.Event event = reject.event();
            if (event != null
                    && event.record().length > 0
                    && (reject.key() == null || streamImport.joined())
                    && window.mayHold(event.partitionId(), event.offset())) {
                return true;
            }
        }
        return false;
    }

    /** At the snapshot's time, in the place of its last read. */
    private EventHeader mark(Run end, SnapshotWindow window) {
        Origin origin = streamImport.isDatedByColumn(end.topic())
                ? Origins.ofAllRows(window.from(), end.position()).inTable(end.tableId())
                : Origin.of(end.tableId());
        return new EventHeader(
                end.lane(),
                end.firstOffset(),
                Observation.Kind.DELETED,
                window.from(),
                end.position(),
                true,
                null,
                origin);
    }

    private static String name(Run end, Map<Integer, Coverage> lanes) {
        return "The snapshot" + (end.tableName().isEmpty() ? "" : " of " + end.tableName()) + " that ends at "
                + Objects.requireNonNull(lanes.get(end.lane())).lane().place(end.firstOffset());
    }
}
