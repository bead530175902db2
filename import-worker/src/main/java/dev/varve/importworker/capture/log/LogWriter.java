package dev.varve.importworker.capture.log;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.varve.importworker.capture.columns.ColumnFilter;
import dev.varve.importworker.capture.engine.ChangeRecords;
import dev.varve.importworker.capture.state.CapturedTable;
import dev.varve.importworker.capture.state.OwnedCaptureStore;
import dev.varve.importworker.capture.state.StaleCause;
import dev.varve.importworker.capture.topic.CaptureTopicWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** Writes the changes of one streaming engine to their topics, and shows them to the snapshots that run meanwhile. */
public final class LogWriter implements ChangeSink {
    private final OwnedCaptureStore owned;
    private final CaptureTopicWriter writer;
    private final ColumnFilter columns;
    private final LogGuard guard;
    private final CommitTimes times;
    private final @Nullable LargeValues largeValues;
    private final Map<String, List<SourceRecord>> unsent = new HashMap<>();

    /** By table, the causes of staleness that this batch has stored, so that it stores each only once. */
    private final SetMultimap<String, StaleCause> staleInBatch = HashMultimap.create();

    private Map<String, CapturedTable> tables = Map.of();
    private Map<String, RunningSnapshot> snapshots = Map.of();
    private boolean lostTable;

    /** A table's snapshot, which must see the table's changes while it runs. */
    public interface RunningSnapshot {
        /** The table with this snapshot's number. */
        CapturedTable table();

        /** Whether the log has been read past the start of the snapshot's query, which then shows no further change. */
        boolean isPastQueryStart();

        /** Takes the table's changes just before they are sent. */
        void noteChanges(List<SourceRecord> changes);
    }

    LogWriter(
            OwnedCaptureStore owned,
            CaptureTopicWriter writer,
            ColumnFilter columns,
            LogGuard guard,
            boolean logHasWholeRows) {
        this.owned = owned;
        this.writer = writer;
        this.columns = columns;
        this.guard = guard;
        this.times = new CommitTimes(owned.latestTime());
        this.largeValues = logHasWholeRows ? null : new LargeValues(owned);
    }

    void follow(Map<String, CapturedTable> streamed) {
        tables = new HashMap<>(streamed);
    }

    /** Shows each change to its table's snapshot too, until the next call. */
    public void shareWith(Map<String, ? extends RunningSnapshot> running) {
        snapshots = Map.copyOf(running);
        running.forEach((name, snapshot) -> tables.put(name, snapshot.table()));
    }

    public boolean hasCascades(String table) {
        return guard.hasCascades(table);
    }

    /** Whether a table has had to leave the stream. */
    boolean hasLostTable() {
        return lostTable;
    }

    /** Returns when the position may be moved past the batch. */
    void endBatch() throws Exception {
        flush();
        staleInBatch.clear();
    }

    @Override
    public Map<String, CapturedTable> tables() {
        return tables;
    }

    @Override
    public CommitTimes times() {
        return times;
    }

    @Override
    public void add(SourceRecord record) {
        String table = ChangeRecords.table(record);
        if (table != null && tables.containsKey(table)) {
            times.date(record);
            unsent.computeIfAbsent(table, unused -> new ArrayList<>()).add(record);
        }
    }

    @Override
    public void flush() throws Exception {
        project(unsent).forEach((name, events) -> {
            CapturedTable table = Objects.requireNonNull(tables.get(name));
            RunningSnapshot snapshot = snapshots.get(name);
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

    @Override
    public void markStale(String name, StaleCause cause) {
        CapturedTable table = tables.get(name);
        if (table != null && staleInBatch.put(name, cause)) {
            owned.tables().markStale(table, cause, times.latest());
            lostTable |= cause == StaleCause.UNKNOWN_DEFINITION;
        }
    }

    @Override
    public Map<String, List<SourceRecord>> project(Map<String, List<SourceRecord>> changesByTable) throws Exception {
        return columns.project(changesByTable);
    }
}
