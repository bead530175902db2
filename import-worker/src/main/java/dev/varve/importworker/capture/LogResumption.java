package dev.varve.importworker.capture;

import dev.varve.importworker.capture.log.LargeValues;
import dev.varve.importworker.capture.log.LogGuard;
import dev.varve.importworker.capture.mysql.binlog.PreparedTransactionStore;
import dev.varve.importworker.capture.postgres.AbandonedSlotTable;
import dev.varve.importworker.capture.source.LogPosition;
import dev.varve.importworker.capture.source.SourceDatabase;
import dev.varve.importworker.capture.source.SourceTable;
import dev.varve.importworker.capture.state.CaptureRequests;
import dev.varve.importworker.capture.state.CapturedTable;
import dev.varve.importworker.capture.state.GapWarnings;
import dev.varve.importworker.capture.state.OwnedCaptureStore;
import dev.varve.importworker.capture.state.OwnedCaptureStore.State;
import dev.varve.importworker.capture.topic.CaptureTopicAdmin;
import dev.varve.model.Source;
import dev.varve.model.error.Refusal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds the position from which a session reads the log: the stored one if the server still has it, else a later one. */
record LogResumption(
        OwnedCaptureStore owned,
        CaptureRequests requests,
        SourceDatabase database,
        CaptureTopicAdmin topics,
        LogGuard guard,
        GapWarnings gaps) {

    void resumeOrStartOver() throws Exception {
        Optional<LogPosition> position = owned.position();
        if (position.isPresent()) {
            List<CapturedTable> tables = owned.tables().all();
            boolean begun = tables.stream().anyMatch(table -> table.isStreamed() || table.snapshot() > 0);
            if (begun && resume(position.get())) {
                return;
            }
            for (CapturedTable table : tables) {
                topics.replayKeys(table);
            }
        }
        startOver();
    }

    /** Has a stream without tables start at that position, with no schema history. */
    void restartAt(LogPosition position) {
        owned.inTransaction(() -> {
            owned.clearSchemaHistory();
            jumpTo(position);
        });
    }

    /** Returns false if the server has nothing left of that position's log. */
    private boolean resume(LogPosition stored) throws Exception {
        LogPosition position = stored;
        if (!database.holds(stored)) {
            Optional<LogPosition> later = database.earliestAfter(stored);
            if (later.isEmpty()) {
                return false;
            }
            position = later.get();
            skipTo(position);
        }
        owned.noteDefinition(database.source());
        guard.beforeResuming(position);
        return true;
    }

    /** Goes on after a lost part of the log, so every table needs a snapshot. */
    private void skipTo(LogPosition position) throws Exception {
        warn(database.whyLogWasLost(true));
        List<CapturedTable> redefined = database.needsSchemaHistory() ? possiblyRedefined() : List.of();
        owned.inTransaction(() -> {
            jumpTo(position);
            owned.tables().requireSnapshots();
            redefined.forEach(owned.tables()::leaveStream);
        });
    }

    /** The tables for which the schema history may be wrong, since their DDL could be in the lost part. */
    private List<CapturedTable> possiblyRedefined() throws SQLException {
        List<CapturedTable> redefined = new ArrayList<>();
        for (CapturedTable table : owned.tables().all()) {
            SourceTable now = database.tables().inspect(List.of(table.name())).get(0);
            if (now.problem() != null || !table.wasSnapshottedAs(now)) {
                redefined.add(table);
            }
        }
        return redefined;
    }

    /** Also forgets prepared XA transactions and unstated large values, since the skipped log may have ended them. */
    private void jumpTo(LogPosition position) {
        new PreparedTransactionStore(owned).clear();
        owned.tables().all().forEach(new LargeValues(owned)::forget);
        owned.advance(position, 0, List.of());
    }

    /** Gives up the position and the old slot, and begins at the log's present end. */
    private void startOver() throws Exception {
        Source.Database source = database.source();
        Set<String> names = requests.latest().importsOf(source).tables();
        List<SourceTable> tables = database.tables().inspect(names);
        String slot = database.newSlotName();
        owned.inTransaction(() -> {
            AbandonedSlotTable.abandon(owned, database.identity());
            AbandonedSlotTable.keepPublication(owned, source);
            owned.startOver(source, slot);
            owned.tables().all().forEach(owned.tables()::leaveStream);
        });
        database.tables().publish(names);
        if (tables.stream().allMatch(table -> table.problem() != null)) {
            throw new Refusal(
                    tables.stream().map(SourceTable::problem).distinct().collect(Collectors.joining(" ")));
        }
        owned.report(State.STARTING, slot == null ? null : "creating a slot, which waits for open transactions");
        LogPosition start = database.begin(slot);
        guard.afterStartingOver();
        warn(database.whyLogWasLost(false));
        restartAt(start);
    }

    private void warn(String cause) throws Exception {
        List<String> captured = owned.tables().all().stream()
                .filter(table -> table.snapshot() > 0)
                .map(CapturedTable::name)
                .toList();
        gaps.warn(owned.source(), captured, owned.readUntil(), database.clock(), cause);
    }
}
