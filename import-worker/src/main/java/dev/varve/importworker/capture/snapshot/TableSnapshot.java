package dev.varve.importworker.capture.snapshot;

import dev.varve.importworker.capture.engine.ChangeRecords;
import dev.varve.importworker.capture.engine.ConnectJson;
import dev.varve.importworker.capture.state.CapturedTableStore.Table;
import dev.varve.importworker.capture.topic.CaptureTopicWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Fits one table's snapshot in among the changes of the log, which streams on meanwhile.
 *
 * <p>The snapshot is dated at a point in the log, and its query starts a little later. A change between the two is
 * <em>early</em>: the query may or may not show it. So the row of a key with an early change is left out, and the log's
 * events say all about that key. Every other row is as it was at the snapshot's instant. No lock is needed, and each
 * change keeps its own version.
 */
public final class TableSnapshot {
    private final ConnectJson json = new ConnectJson();
    private final Table table;
    private final SnapshotEvents events;
    private final boolean logHasWholeRows;
    private final ChangedKeyTable changedKeys;
    private final CaptureTopicWriter writer;
    private boolean pastQueryStart;
    private boolean anyChange;

    /** {@code logHasWholeRows} says that each update and delete has all of its row's values, old and new. */
    TableSnapshot(
            Table table,
            SnapshotEvents events,
            boolean logHasWholeRows,
            ChangedKeyTable changedKeys,
            CaptureTopicWriter writer) {
        this.table = table;
        this.events = events;
        this.logHasWholeRows = logHasWholeRows;
        this.changedKeys = changedKeys;
        this.writer = writer;
    }

    public Table table() {
        return table;
    }

    SnapshotEvents events() {
        return events;
    }

    public boolean isPastQueryStart() {
        return pastQueryStart;
    }

    /** The log has been read past the start of the table's query, so the query shows no change that is still to come. */
    void passQueryStart() {
        pastQueryStart = true;
    }

    /** Takes the log's changes of this table before they are sent. */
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
            // A whole old row can stand in for the one that is left out. A table without a key logs whole rows too.
            Struct before = logHasWholeRows || change.key() == null ? ChangeRecords.before(change) : null;
            if (before != null && followsSnapshot && !early.containsKey(keys.get(0))) {
                writer.send(table, events.row(change, before));
            }
            keys.forEach(key -> early.put(key, true));
        }
        changedKeys.save(table, early);
    }

    /** Sends those of the query's rows that the log has changed too, as far as they count, and returns the others. */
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
                // Whether this key is alive now, the log has said.
                writer.send(table, events.row(read, row));
            }
        }
        return untouched;
    }

    /** The payloads of the keys that an event is about. A row without a key is its own, before and after an update. */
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
