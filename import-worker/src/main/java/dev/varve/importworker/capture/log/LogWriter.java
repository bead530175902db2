package dev.varve.importworker.capture.log;

import dev.varve.importworker.capture.columns.ColumnFilter;
import dev.varve.importworker.capture.engine.ChangeRecords;
import dev.varve.importworker.capture.mysql.binlog.BinlogNote;
import dev.varve.importworker.capture.mysql.binlog.Cascade;
import dev.varve.importworker.capture.mysql.binlog.PreparedTransactionStore.Prepared;
import dev.varve.importworker.capture.mysql.binlog.XaTransactions;
import dev.varve.importworker.capture.snapshot.TableSnapshot;
import dev.varve.importworker.capture.state.CapturedTableStore.Table;
import dev.varve.importworker.capture.state.OwnedCaptureStore;
import dev.varve.importworker.capture.state.StaleCause;
import dev.varve.importworker.capture.topic.CaptureTopicWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** Acts on the records of one run of a streaming engine: writes its changes, and remembers what the log lacks. */
public final class LogWriter {
    private final OwnedCaptureStore owned;
    private final CaptureTopicWriter writer;
    private final ColumnFilter columns;
    private final CommitTimes times;
    private final XaTransactions xa;
    private final @Nullable LargeValues largeValues;
    private final Map<String, List<SourceRecord>> unsent = new HashMap<>();

    /** By table, the changes of an XA transaction that is not committed yet. */
    private final Map<String, List<SourceRecord>> onlyPrepared = new HashMap<>();

    /** What this batch has already stored as stale, so that each of its transactions needn't store it again. */
    private final Set<BinlogNote.Stale> staleInBatch = new HashSet<>();

    private Map<String, Table> tables = Map.of();
    private Map<String, List<Cascade>> cascades = Map.of();
    private Map<String, TableSnapshot> snapshots = Map.of();
    private boolean lostTable;

    LogWriter(OwnedCaptureStore owned, CaptureTopicWriter writer, ColumnFilter columns, boolean logHasWholeRows) {
        this.largeValues = logHasWholeRows ? null : new LargeValues(owned.unstatedValues());
        this.owned = owned;
        this.writer = writer;
        this.columns = columns;
        this.times = new CommitTimes(owned.latestTime());
        this.xa = new XaTransactions(owned.preparedTransactions());
    }

    /** The tables in the stream, and the cascades that can reach them, by name. */
    void follow(Map<String, Table> streamed, Map<String, List<Cascade>> reaching) {
        tables = new HashMap<>(streamed);
        cascades = reaching;
    }

    /** Passes each change to its table's running snapshot too, until the next call. */
    public void shareWith(Map<String, TableSnapshot> running) {
        snapshots = Map.copyOf(running);
        running.forEach((name, snapshot) -> tables.put(name, snapshot.table()));
    }

    public boolean hasCascades(String table) {
        return !cascades.getOrDefault(table, List.of()).isEmpty();
    }

    CommitTimes times() {
        return times;
    }

    /** Whether a table has had to leave the stream. */
    boolean hasLostTable() {
        return lostTable;
    }

    /** Returns when the position may be moved past these records. */
    void write(List<SourceRecord> records, long serverClock) throws Exception {
        staleInBatch.clear();
        for (SourceRecord record : records) {
            BinlogNote note = BinlogNote.in(record);
            if (note == null) {
                take(record);
            } else {
                act(note, serverClock);
            }
        }
        holdBack();
        flush();
    }

    private void take(SourceRecord record) {
        String name = ChangeRecords.table(record);
        Table table = name == null ? null : tables.get(name);
        if (table != null && xa.isReading()) {
            onlyPrepared
                    .computeIfAbsent(table.name(), unused -> new ArrayList<>())
                    .add(record);
        } else if (table != null) {
            times.date(record);
            unsent.computeIfAbsent(table.name(), unused -> new ArrayList<>()).add(record);
        }
    }

    private void act(BinlogNote note, long serverClock) throws Exception {
        if (note instanceof BinlogNote.Transaction transaction) {
            times.begin(transaction, serverClock);
            xa.begin(transaction, tables.values());
        } else if (note instanceof BinlogNote.XaPrepared prepared) {
            holdBack();
            xa.prepared(prepared.xid());
        } else if (note instanceof BinlogNote.XaDecided decided) {
            decide(decided);
        } else if (note instanceof BinlogNote.Stale stale) {
            markStale(stale.table(), stale.cause());
        } else if (note instanceof BinlogNote.RowsChanged rows) {
            cascades.forEach((table, reaching) -> {
                if (reaching.stream()
                        .anyMatch(
                                key -> key.isSetOffBy(rows.database(), rows.table(), rows.deleted(), rows.updated()))) {
                    markStale(table, StaleCause.CASCADE);
                }
            });
        }
    }

    private void holdBack() throws Exception {
        columns.project(onlyPrepared)
                .forEach((name, events) -> xa.hold(Objects.requireNonNull(tables.get(name)), events));
        onlyPrepared.clear();
    }

    private void decide(BinlogNote.XaDecided decided) throws Exception {
        Optional<Prepared> prepared = xa.find(decided.xid(), decided.at());
        Set<Integer> heldBack = prepared.map(Prepared::tables).orElse(Set.of());
        for (Table table : tables.values()) {
            // A reading after the transaction was prepared could not see its cascades yet.
            if (!heldBack.contains(table.id()) || (decided.committed() && hasCascades(table.name()))) {
                markStale(table.name(), StaleCause.XA);
            }
        }
        if (prepared.isEmpty()) {
            return;
        }
        long transaction = prepared.get().id();
        int released = 0;
        List<SourceRecord> page = decided.committed() ? xa.changes(transaction, released, decided.at()) : List.of();
        while (!page.isEmpty()) {
            page.forEach(this::take);
            flush();
            released = ChangeRecords.rowNumber(page.get(page.size() - 1));
            page = xa.changes(transaction, released, decided.at());
        }
        xa.forget(transaction);
    }

    private void markStale(String name, StaleCause cause) {
        Table table = tables.get(name);
        if (table != null && staleInBatch.add(new BinlogNote.Stale(name, cause))) {
            owned.staleTables().add(table, cause, times.latest());
            lostTable |= cause == StaleCause.UNKNOWN_DEFINITION;
        }
    }

    private void flush() throws Exception {
        columns.project(unsent).forEach((name, events) -> {
            Table table = Objects.requireNonNull(tables.get(name));
            TableSnapshot snapshot = snapshots.get(name);
            if (largeValues != null && (snapshot != null || table.awaitsSnapshot())) {
                largeValues.note(table, events, snapshot != null && snapshot.isPastQueryStart());
            }
            if (snapshot != null) {
                snapshot.noteChanges(events);
            }
            writer.sendChanges(table, events, snapshot != null || hasCascades(name));
        });
        unsent.clear();
        writer.flush();
    }
}
