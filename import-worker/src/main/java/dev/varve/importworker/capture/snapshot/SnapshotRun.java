package dev.varve.importworker.capture.snapshot;

import dev.varve.importworker.capture.engine.ChangeRecords;
import dev.varve.importworker.capture.engine.EmbeddedEngine;
import dev.varve.importworker.capture.engine.EngineSettings;
import dev.varve.importworker.capture.log.LargeValues;
import dev.varve.importworker.capture.log.LogStream;
import dev.varve.importworker.capture.source.SourceDatabase;
import dev.varve.importworker.capture.state.CaptureRequests;
import dev.varve.importworker.capture.state.CapturedTable;
import dev.varve.importworker.capture.state.CapturedTableStore;
import dev.varve.importworker.capture.state.Deadline;
import dev.varve.importworker.capture.state.GapWarnings;
import dev.varve.importworker.capture.state.OwnedCaptureStore;
import dev.varve.importworker.capture.state.OwnedCaptureStore.State;
import dev.varve.importworker.capture.state.SessionOutdated;
import dev.varve.importworker.capture.state.StaleCause;
import dev.varve.importworker.capture.topic.CaptureTopicAdmin;
import dev.varve.importworker.capture.topic.CaptureTopicWriter;
import dev.varve.importworker.capture.topic.LivingKeyStore;
import dev.varve.model.error.Refusal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * One snapshot of some tables. It writes their present rows to their topics, and then a delete for each living key that
 * has vanished. So imports never see a table emptied on the way, as they would after a truncate. The log streams on
 * between the batches, so an interruption loses no change; {@link TableSnapshot} says how the two fit together.
 */
public final class SnapshotRun {
    private static final Duration LONGEST_WAIT_FOR_WRITERS = Duration.ofMinutes(2);

    private final OwnedCaptureStore owned;
    private final CaptureRequests requests;
    private final SourceDatabase database;
    private final CaptureTopicAdmin topics;
    private final CaptureTopicWriter writer;
    private final LogStream log;
    private final GapWarnings gaps;
    private final LargeValues largeValues;
    private final Map<String, TableSnapshot> snapshots = new TreeMap<>();

    public SnapshotRun(
            OwnedCaptureStore owned,
            CaptureRequests requests,
            SourceDatabase database,
            CaptureTopicAdmin topics,
            CaptureTopicWriter writer,
            LogStream log,
            GapWarnings gaps) {
        this.owned = owned;
        this.requests = requests;
        this.database = database;
        this.topics = topics;
        this.writer = writer;
        this.log = log;
        this.gaps = gaps;
        this.largeValues = new LargeValues(owned);
    }

    /**
     * Reads the tables that the plan has due. Call it once, right after the log has caught up.
     *
     * @param rereads further tables, which are read only for the changes that the log lacks
     * @return false if a table was altered meanwhile, and needs another snapshot
     */
    public boolean run(SnapshotPlan plan, List<SnapshotPlan.Entry> rereads) throws Exception {
        List<SnapshotPlan.Entry> entries =
                Stream.concat(plan.due().stream(), rereads.stream()).toList();
        Map<String, String> settings = new EngineSettings(database)
                .snapshot(SnapshotPlan.names(entries), plan.unloggedColumns(), log.position());
        long instant = log.reserveInstant();
        try (ChangedKeyTable changedKeys = new ChangedKeyTable(owned.handle())) {
            for (SnapshotPlan.Entry entry : entries) {
                snapshots.put(entry.name(), begin(entry, rereads.contains(entry), instant, changedKeys));
            }
            log.writer().shareWith(snapshots);
            awaitWriters();
            owned.report(State.STARTING, "a snapshot of " + names());
            try (EmbeddedEngine engine = EmbeddedEngine.start(settings, Map.of(), List.of())) {
                copyRows(engine, entries, Set.copyOf(SnapshotPlan.names(rereads)));
            }
            // A key that was deleted or truncated meanwhile must get the log's delete, not the snapshot's.
            log.catchUp();
            List<TableSnapshot> finished = SnapshotPlan.unaltered(entries, database).stream()
                    .map(entry -> snapshotOf(entry.name()))
                    .toList();
            for (TableSnapshot snapshot : finished) {
                deleteVanished(snapshot);
            }
            log.writer().shareWith(Map.of());
            for (TableSnapshot snapshot : finished) {
                finish(snapshot.table(), instant);
            }
            return finished.size() == entries.size();
        }
    }

    private TableSnapshot begin(SnapshotPlan.Entry entry, boolean reread, long instant, ChangedKeyTable changedKeys)
            throws Exception {
        CapturedTable table = entry.table().withNextSnapshot();
        owned.tables().save(table);
        warnIfStale(table, instant);
        owned.tables().markRead(table);
        // A reread may leave rows out, so a new import still needs the previous snapshot.
        long offset = reread ? table.snapshotOffset() : topics.end(table.topic());
        if (!reread) {
            owned.snapshotRequests().noteBegun(owned.source(), table.name(), instant, offset);
        }
        return new TableSnapshot(
                table.snapshotted(entry.fingerprint(), offset),
                new SnapshotEvents(table.name(), instant, step -> database.snapshotPlace(log.position(), step)),
                database.logsWholeRows(),
                changedKeys,
                event -> writer.send(table, event));
    }

    private void finish(CapturedTable table, long instant) throws Exception {
        long end = topics.end(table.topic());
        owned.inTransaction(() -> {
            owned.tables().save(table);
            largeValues.forget(table);
            owned.snapshotRequests().noteFinished(owned.source(), table.name(), instant, end);
        });
    }

    private void warnIfStale(CapturedTable table, long instant) throws InterruptedException {
        CapturedTableStore.Staleness stale = owned.tables().staleness(table).orElse(null);
        if (stale != null) {
            for (StaleCause cause : stale.causes()) {
                String warning = cause.warning();
                if (warning != null) {
                    gaps.warn(owned.source(), List.of(table.name()), stale.since(), instant, warning);
                }
            }
        }
    }

    /** The log lacks what a transaction wrote before its table was published, so the query must wait for its commit. */
    private void awaitWriters() throws Exception {
        List<String> open = new ArrayList<>(database.tables().openWriters(snapshots.keySet()));
        Deadline end = Deadline.in(LONGEST_WAIT_FOR_WRITERS);
        while (!open.isEmpty()) {
            String waiting = "the snapshot of %s waits for %s".formatted(names(), open.get(0));
            if (end.passed()) {
                throw new Refusal("For two minutes " + waiting + ". Commit it or roll it back.");
            }
            owned.report(State.STARTING, waiting);
            log.read(EmbeddedEngine.POLL);
            checkStillImported();
            open.retainAll(database.tables().openWriters(snapshots.keySet()));
        }
    }

    private void copyRows(EmbeddedEngine engine, List<SnapshotPlan.Entry> entries, Set<String> rereads)
            throws Exception {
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
            checkStillImported();
            // A table's first row proves that its query has started.
            if (!rows.keySet().stream().allMatch(table -> snapshotOf(table).isPastQueryStart())) {
                passQueryStart(entries.stream()
                        .filter(entry -> rows.containsKey(entry.name()))
                        .toList());
            }
            for (Map.Entry<String, List<SourceRecord>> reads :
                    log.writer().project(rows).entrySet()) {
                write(snapshotOf(reads.getKey()), reads.getValue(), rereads.contains(reads.getKey()));
            }
            log.read(Duration.ZERO);
        }
    }

    /** Reads the log past the start of those tables' queries. */
    private void passQueryStart(List<SnapshotPlan.Entry> started) throws Exception {
        // A column that was added since the snapshot's instant would be dated back to it, and the log's events in
        // between would seem to have lost that column.
        if (SnapshotPlan.unaltered(started, database).size() < started.size()) {
            throw new SessionOutdated();
        }
        log.catchUp();
        started.forEach(entry -> snapshotOf(entry.name()).passQueryStart());
        owned.report(State.SNAPSHOT, names());
    }

    /** A table with cascades is read often, so its rereads write only the rows that differ. */
    private void write(TableSnapshot snapshot, List<SourceRecord> reads, boolean reread) throws Exception {
        CapturedTable table = snapshot.table();
        largeValues.complete(table, reads).forEach(change -> writer.send(table, change));
        List<SourceRecord> rows = snapshot.sendChangedRows(reads);
        if (log.writer().hasCascades(table.name())) {
            writer.writeWithDigests(table, rows, reread);
        } else {
            writer.sendChanges(table, rows, true);
            writer.flush();
        }
    }

    private void deleteVanished(TableSnapshot snapshot) throws Exception {
        List<LivingKeyStore.Key> page = List.of();
        do {
            checkStillImported();
            page = writer.deleteVanished(snapshot.table(), page, snapshot.events()::delete);
            if (!page.isEmpty()) {
                log.read(Duration.ZERO);
            }
        } while (!page.isEmpty());
    }

    private TableSnapshot snapshotOf(String table) {
        return Objects.requireNonNull(snapshots.get(table));
    }

    private String names() {
        return String.join(", ", snapshots.keySet());
    }

    private void checkStillImported() throws InterruptedException {
        if (!requests.current().importsOf(database.source()).tables().containsAll(snapshots.keySet())) {
            throw new SessionOutdated();
        }
    }
}
