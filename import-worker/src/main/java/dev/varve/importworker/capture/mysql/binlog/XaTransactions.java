package dev.varve.importworker.capture.mysql.binlog;

import dev.varve.importworker.capture.engine.ChangeRecords;
import dev.varve.importworker.capture.engine.ConnectJson;
import dev.varve.importworker.capture.mysql.binlog.PreparedTransactionStore.Change;
import dev.varve.importworker.capture.state.CapturedTableStore.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Holds back the changes of XA transactions. A binary log has them when they are prepared, and says only later whether
 * they are committed or rolled back.
 */
public final class XaTransactions {
    private final ConnectJson json = new ConnectJson();
    private final PreparedTransactionStore stored;
    private @Nullable Long reading;
    private int changes;

    public XaTransactions(PreparedTransactionStore stored) {
        this.stored = stored;
    }

    /** Takes the start of every transaction. */
    public void begin(BinlogNote.Transaction transaction, Collection<Table> streamed) {
        reading = transaction.xa() ? stored.begin(transaction.start(), streamed) : null;
        changes = 0;
    }

    /** Whether the stream is within an XA transaction. */
    public boolean isReading() {
        return reading != null;
    }

    public void hold(Table table, List<SourceRecord> events) {
        List<Change> held = new ArrayList<>();
        for (SourceRecord event : events) {
            held.add(new Change(
                    ++changes, table.id(), json.key(event.key()), json.message(event.valueSchema(), event.value())));
        }
        stored.add(Objects.requireNonNull(reading), held);
    }

    public void prepared(String xid) {
        if (reading != null) {
            stored.name(reading, xid);
            reading = null;
        }
    }

    public Optional<PreparedTransactionStore.Prepared> find(String xid, BinlogPoint at) {
        return stored.find(xid, at);
    }

    /** The next changes after that row number, moved to their commit's place in the log. */
    public List<SourceRecord> changes(long transaction, int after, BinlogPoint commit) {
        List<SourceRecord> events = new ArrayList<>();
        for (Change change : stored.changes(transaction, after)) {
            SourceRecord event = json.read(change.key(), change.event());
            ChangeRecords.moveTo(event, commit, change.number());
            events.add(event);
        }
        return events;
    }

    public void forget(long transaction) {
        stored.remove(transaction);
    }
}
