package dev.varve.importworker.capture.snapshot;

import dev.varve.importworker.capture.columns.ColumnFilter;
import dev.varve.importworker.capture.engine.ChangeRecords;
import dev.varve.importworker.capture.engine.EmbeddedEngine;
import dev.varve.importworker.capture.log.LargeValues;
import dev.varve.importworker.capture.log.LogStream;
import dev.varve.importworker.capture.source.SourceDatabase;
import dev.varve.importworker.capture.state.CaptureRequests;
import dev.varve.importworker.capture.state.CapturedTableStore.Table;
import dev.varve.importworker.capture.state.Deadline;
import dev.varve.importworker.capture.state.GapWarnings;
import dev.varve.importworker.capture.state.OwnedCaptureStore;
import dev.varve.importworker.capture.state.OwnedCaptureStore.State;
import dev.varve.importworker.capture.state.StaleCause;
import dev.varve.importworker.capture.state.StaleTables;
import dev.varve.importworker.capture.topic.CaptureTopicAdmin;
import dev.varve.importworker.capture.topic.CaptureTopicWriter;
import dev.varve.importworker.capture.topic.LivingKeyStore;
import dev.varve.model.Source;
import dev.varve.model.error.Refusal;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * Writes the present rows of some tables to their topics, and then a delete for each key that a topic had alive and
 * that is gone. Readers never see a table emptied on the way, as they would after a truncate. The log streams on
 * between the batches, so an interruption costs no change; {@link TableSnapshot} says how the two fit together.
 */
public final class SnapshotRun {
    private static final Duration LONGEST_WAIT_FOR_WRITERS = Duration.ofMinutes(2);

    private final OwnedCaptureStore owned;
    private final CaptureRequests demands;
    private final Source.Database source;
    private final SourceDatabase database;
    private final CaptureTopicAdmin topics;
    private final CaptureTopicWriter writer;
    private final LogStream log;
    private final ColumnFilter columns;
    private final GapWarnings gaps;
    private final LargeValues largeValues;
    private final Map<String, TableSnapshot> tables = new TreeMap<>();
    private final Set<String> rereads = new HashSet<>();

    public SnapshotRun(
            OwnedCaptureStore owned,
            CaptureRequests demands,
            Source.Database source,
            SourceDatabase database,
            CaptureTopicAdmin topics,
            CaptureTopicWriter writer,
            LogStream log,
            ColumnFilter columns,
            GapWarnings gaps) {
        this.owned = owned;
        this.demands = demands;
        this.source = source;
        this.database = database;
        this.topics = topics;
        this.writer = writer;
        this.log = log;
        this.columns = columns;
        this.gaps = gaps;
        this.largeValues = new LargeValues(owned.unstatedValues());
    }

    /**
     * To be called when the log has just caught up.
     *
     * @param again those of the tables that are read only for the changes that the log lacks
     * @return false if a table was altered meanwhile, and needs another snapshot
     */
    public boolean take(List<SnapshotPlan.Due> due, List<SnapshotPlan.Due> again, Map<String, String> engineSettings)
            throws Exception {
        long instant = log.reserveInstant();
        again.forEach(next -> rereads.add(next.table().name()));
        try (ChangedKeyTable changedKeys = owned.changedKeys()) {
            for (SnapshotPlan.Due next : due) {
                Table table = next.table().withNextSnapshot();
                owned.tables().save(table);
                takeOverStaleness(table, instant);
                // A reread may leave rows out, so a new import can't start from it.
                long offset = again.contains(next) ? table.snapshotOffset() : topics.end(table.topic());
                tables.put(
                        table.name(),
                        new TableSnapshot(
                                table.snapshotted(next.fingerprint(), offset),
                                new SnapshotEvents(source, table.name(), instant, log.position()),
                                database.logsWholeRows(),
                                changedKeys,
                                writer));
            }
            log.changes().shareWith(tables);
            awaitWriters();
            owned.report(State.STARTING, "a snapshot of " + names());
            try (EmbeddedEngine engine = EmbeddedEngine.start(engineSettings, Map.of(), List.of())) {
                copyRows(engine, due);
            }
            // A key that the log has deleted or truncated meanwhile has not vanished.
            log.catchUp();
            List<SnapshotPlan.Due> unaltered = SnapshotPlan.unaltered(due, database);
            for (SnapshotPlan.Due done : unaltered) {
                deleteVanished(snapshotOf(done.table().name()));
            }
            log.changes().shareWith(Map.of());
            unaltered.forEach(done ->
                    owned.completeSnapshot(snapshotOf(done.table().name()).table()));
            return unaltered.size() == due.size();
        }
    }

    private void takeOverStaleness(Table table, long instant) throws InterruptedException {
        Optional<StaleTables.Stale> stale = owned.staleTables().find(table);
        for (StaleCause cause : stale.map(StaleTables.Stale::causes).orElse(List.of())) {
            String warning = cause.warning();
            if (warning != null) {
                gaps.warn(List.of(table.name()), stale.orElseThrow().since(), instant, warning);
            }
        }
        owned.staleTables().clear(table);
    }

    /** The log lacks what a transaction wrote before its table was published, so the snapshot has to show that. */
    private void awaitWriters() throws Exception {
        List<SourceDatabase.Writer> open = new ArrayList<>(database.writers(tables.keySet()));
        Deadline end = Deadline.in(LONGEST_WAIT_FOR_WRITERS);
        while (!open.isEmpty()) {
            String waiting = "the snapshot of %s waits for %s"
                    .formatted(names(), open.get(0).description());
            if (end.passed()) {
                throw new Refusal("For two minutes " + waiting + ". Commit it or roll it back.");
            }
            owned.report(State.STARTING, waiting);
            log.read(EmbeddedEngine.POLL);
            checkStillWanted();
            open.retainAll(database.writers(tables.keySet()));
        }
    }

    private void copyRows(EmbeddedEngine engine, List<SnapshotPlan.Due> due) throws Exception {
        boolean done = false;
        while (!done) {
            Map<String, List<SourceRecord>> rows = new HashMap<>();
            for (SourceRecord record : engine.poll(EmbeddedEngine.POLL)) {
                String table = ChangeRecords.table(record);
                if (table != null) {
                    rows.computeIfAbsent(table, unused -> new ArrayList<>()).add(record);
                }
                // An engine that doesn't stream sends one heartbeat, after its last row.
                done |= EmbeddedEngine.isHeartbeat(record);
            }
            checkStillWanted();
            List<TableSnapshot> read =
                    rows.keySet().stream().map(this::snapshotOf).toList();
            // A table's first row proves that its query has started.
            if (!read.stream().allMatch(TableSnapshot::isPastQueryStart)) {
                requireUnaltered(due.stream()
                        .filter(next -> rows.containsKey(next.table().name()))
                        .toList());
                log.catchUp();
                read.forEach(TableSnapshot::passQueryStart);
                owned.report(State.SNAPSHOT, names());
            }
            for (Map.Entry<String, List<SourceRecord>> reads :
                    columns.project(rows).entrySet()) {
                write(snapshotOf(reads.getKey()), reads.getValue());
            }
            log.read(Duration.ZERO);
        }
    }

    /**
     * Rows with a column that was added after the snapshot's instant would date that column back, and the log's events
     * in between would seem to have lost it. So the session starts anew.
     */
    private void requireUnaltered(List<SnapshotPlan.Due> started) throws SQLException {
        if (SnapshotPlan.unaltered(started, database).size() < started.size()) {
            throw new CaptureRequests.Outdated();
        }
    }

    /** A table with cascades is read often, so its rereads write only the rows that differ. */
    private void write(TableSnapshot snapshot, List<SourceRecord> reads) throws Exception {
        Table table = snapshot.table();
        largeValues.complete(table, reads).forEach(change -> writer.send(table, change));
        List<SourceRecord> rows = snapshot.sendChangedRows(reads);
        if (log.changes().hasCascades(table.name())) {
            writer.writeWithDigests(table, rows, rereads.contains(table.name()));
        } else {
            writer.sendChanges(table, rows, true);
            writer.flush();
        }
    }

    private void deleteVanished(TableSnapshot snapshot) throws Exception {
        Table table = snapshot.table();
        LivingKeyStore.Page page = owned.keys().vanished(table, LivingKeyStore.Page.START);
        while (!page.keys().isEmpty()) {
            checkStillWanted();
            writer.writeVanished(table, page.keys(), snapshot.events());
            log.read(Duration.ZERO);
            page = owned.keys().vanished(table, page);
        }
    }

    private TableSnapshot snapshotOf(String table) {
        return Objects.requireNonNull(tables.get(table));
    }

    private String names() {
        return String.join(", ", tables.keySet());
    }

    private void checkStillWanted() throws InterruptedException {
        if (!demands.current().of(source).tables().containsAll(tables.keySet())) {
            throw new CaptureRequests.Outdated();
        }
    }
}
