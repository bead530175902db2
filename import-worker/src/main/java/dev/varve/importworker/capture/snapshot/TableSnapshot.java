package dev.varve.importworker.capture.snapshot;

import dev.varve.importworker.capture.engine.ChangeRecords;
import dev.varve.importworker.capture.engine.ConnectJson;
import dev.varve.importworker.capture.log.LogWriter;
import dev.varve.importworker.capture.state.CapturedTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Places one table's snapshot among the changes of the log, which streams on meanwhile. No lock is needed, and each
 * change keeps its own version.
 *
 * <p>The snapshot is dated at a point in the log, and its query starts a little later. A change between the two is
 * <em>early</em>: the query may or may not show it. So the row of a key with an early change is left out, and the log's
 * events say all about that key. Every other row is as it was at the snapshot's instant.
 *
 * <p>Say the snapshot is dated 10:00:00 and its query starts at 10:00:02. The row of a key that was updated at 10:00:01
 * is left out. That of a key updated at 10:00:03 is sent, dated 10:00:00, although the update may be in the topic
 * before it.
 */
final class TableSnapshot implements LogWriter.RunningSnapshot {
    private final ConnectJson json = new ConnectJson();
    private final CapturedTable table;
    private final SnapshotEvents events;
    private final boolean logHasWholeRows;
    private final ChangedKeyTable changedKeys;
    private final Consumer<SourceRecord> topic;
    private boolean pastQueryStart;
    private boolean anyChange;

    /** {@code logHasWholeRows} says that each update and delete has all of its row's values, old and new. */
    TableSnapshot(
            CapturedTable table,
            SnapshotEvents events,
            boolean logHasWholeRows,
            ChangedKeyTable changedKeys,
            Consumer<SourceRecord> topic) {
        this.table = table;
        this.events = events;
        this.logHasWholeRows = logHasWholeRows;
        this.changedKeys = changedKeys;
        this.topic = topic;
    }

    @Override
    public CapturedTable table() {
        return table;
    }

    SnapshotEvents events() {
        return events;
    }

    @Override
    public boolean isPastQueryStart() {
        return pastQueryStart;
    }

    /** Call it when the log has been read past the start of the table's query. */
    void passQueryStart() {
        pastQueryStart = true;
    }

    @Override
    public void noteChanges(List<SourceRecord> changes) {
        anyChange = true;
        Map<String, Boolean> early = changedKeys.find(
                table,
                changes.stream().flatMap(change -> keysOf(change).stream()).toList());
        for (SourceRecord change : changes) {
            List<String> keys = keysOf(change);
            boolean followsSnapshot = ChangeRecords.time(change) > events.time();
            if (pastQueryStart && followsSnapshot) {
                keys.forEach(key -> early.putIfAbsent(key, false));
                continue;
            }
            // The change's old row, if it is whole, replaces the snapshot's row that is left out. A table without a key
            // always logs whole rows.
            Struct before = logHasWholeRows || change.key() == null ? ChangeRecords.before(change) : null;
            if (before != null && followsSnapshot && !early.containsKey(keys.get(0))) {
                topic.accept(events.row(change, before));
            }
            keys.forEach(key -> early.put(key, true));
        }
        changedKeys.save(table, early);
    }

    /**
     * Takes the query's rows, and returns the events of those that the log has not changed. Of the others, it drops
     * those with an early change and sends the rest itself.
     */
    List<SourceRecord> sendChangedRows(List<SourceRecord> reads) {
        Map<String, Boolean> changed = anyChange
                ? changedKeys.find(
                        table, reads.stream().map(read -> keysOf(read).get(0)).toList())
                : Map.of();
        List<SourceRecord> untouched = new ArrayList<>();
        for (SourceRecord read : reads) {
            Struct row = Objects.requireNonNull(ChangeRecords.after(read));
            Boolean early = changed.isEmpty() ? null : changed.get(keysOf(read).get(0));
            if (early == null) {
                untouched.add(events.row(read, row));
            } else if (!early) {
                // Sent without touching the living keys: the log's later change decides whether this key lives.
                topic.accept(events.row(read, row));
            }
        }
        return untouched;
    }

    /** The keys that an event is about, as JSON. In a table without a key they are its old and its new row. */
    private List<String> keysOf(SourceRecord event) {
        if (event.key() instanceof Struct key) {
            return List.of(json.payload(key));
        }
        List<String> rows = new ArrayList<>(2);
        for (Struct row : new @Nullable Struct[] {ChangeRecords.before(event), ChangeRecords.after(event)}) {
            if (row != null) {
                rows.add(json.payload(row));
            }
        }
        return rows;
    }
}
