package dev.varve.importworker.capture.mysql.binlog;

import dev.varve.importworker.capture.engine.ChangeRecords;
import dev.varve.importworker.capture.engine.ConnectJson;
import dev.varve.importworker.capture.log.ChangeSink;
import dev.varve.importworker.capture.mysql.binlog.PreparedTransactionStore.Change;
import dev.varve.importworker.capture.mysql.binlog.PreparedTransactionStore.Prepared;
import dev.varve.importworker.capture.state.CapturedTable;
import dev.varve.importworker.capture.state.StaleCause;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Holds back the changes of XA transactions. A binary log has them when they are prepared, and says only later whether
 * they are committed or rolled back. Committed changes get the time and the place of their XA COMMIT.
 */
final class XaTransactions {
    private final ConnectJson json = new ConnectJson();
    private final ChangeSink sink;
    private final PreparedTransactionStore store;

    /** By table, the open transaction's changes in this batch. */
    private final Map<String, List<SourceRecord>> unstored = new HashMap<>();

    /** The stored id of the XA transaction that the stream is in. */
    private @Nullable Long open;

    private int storedChanges;

    XaTransactions(ChangeSink sink, PreparedTransactionStore store) {
        this.sink = sink;
        this.store = store;
    }

    /** Takes the start of every transaction, XA or not. */
    void begin(BinlogNote.Transaction transaction) {
        open = transaction.xa() ? store.begin(transaction.start(), sink.tables().values()) : null;
        storedChanges = 0;
    }

    boolean isOpen() {
        return open != null;
    }

    void holdBack(SourceRecord record) {
        String table = ChangeRecords.table(record);
        if (table != null && sink.tables().containsKey(table)) {
            unstored.computeIfAbsent(table, unused -> new ArrayList<>()).add(record);
        }
    }

    /** Call it at the end of every batch, so that a large transaction doesn't pile up in memory. */
    void storeHeldBack() throws Exception {
        sink.project(unstored).forEach((name, events) -> {
            int table = Objects.requireNonNull(sink.tables().get(name)).id();
            List<Change> changes = new ArrayList<>();
            for (SourceRecord event : events) {
                changes.add(new Change(
                        ++storedChanges,
                        table,
                        json.key(event.key()),
                        json.message(event.valueSchema(), event.value())));
            }
            store.add(Objects.requireNonNull(open), changes);
        });
        unstored.clear();
    }

    void prepare(String xid) throws Exception {
        storeHeldBack();
        if (open != null) {
            store.name(open, xid);
            open = null;
        }
    }

    /** Writes the changes of a committed transaction, and forgets it either way. */
    void decide(BinlogNote.XaDecided decided, Set<String> tablesWithCascades) throws Exception {
        Optional<Prepared> prepared = store.find(decided.xid(), decided.at());
        Set<Integer> heldBack = prepared.map(Prepared::tables).orElse(Set.of());
        for (CapturedTable table : sink.tables().values()) {
            // No changes were held back for a table that was not streamed at the time. And a table that was read again
            // since the XA PREPARE didn't show the transaction's cascades yet.
            if (!heldBack.contains(table.id()) || (decided.committed() && tablesWithCascades.contains(table.name()))) {
                sink.markStale(table.name(), StaleCause.XA);
            }
        }
        if (prepared.isPresent()) {
            if (decided.committed()) {
                release(prepared.get().id(), decided.at());
            }
            store.remove(prepared.get().id());
        }
    }

    private void release(long transaction, BinlogPoint commit) throws Exception {
        List<Change> page = store.changes(transaction, 0);
        while (!page.isEmpty()) {
            for (Change change : page) {
                SourceRecord event = json.read(change.key(), change.event());
                Struct origin = ChangeRecords.origin(event);
                origin.put("file", commit.fileNamedLike(origin.getString("file")))
                        .put("pos", commit.position())
                        .put("row", change.number());
                sink.add(event);
            }
            sink.flush();
            page = store.changes(transaction, page.get(page.size() - 1).number());
        }
    }
}
