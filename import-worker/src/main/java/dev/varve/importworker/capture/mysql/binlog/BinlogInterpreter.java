package dev.varve.importworker.capture.mysql.binlog;

import com.google.common.collect.Multimap;
import dev.varve.importworker.capture.log.ChangeSink;
import dev.varve.importworker.capture.log.LogGuard;
import dev.varve.importworker.capture.state.StaleCause;
import java.util.List;
import org.apache.kafka.connect.source.SourceRecord;

/** Acts on the changes and {@link BinlogNote}s of one engine: dates commits, holds back XA, and marks stale tables. */
public final class BinlogInterpreter implements LogGuard.Interpreter {
    private final ChangeSink sink;
    private final Multimap<String, Cascade> cascades;
    private final XaTransactions xa;

    /** @param cascades by table, those that can reach it. The caller keeps this up to date. */
    public BinlogInterpreter(ChangeSink sink, Multimap<String, Cascade> cascades, PreparedTransactionStore prepared) {
        this.sink = sink;
        this.cascades = cascades;
        this.xa = new XaTransactions(sink, prepared);
    }

    @Override
    public void read(List<SourceRecord> records, long serverClock) throws Exception {
        for (SourceRecord record : records) {
            BinlogNote note = BinlogNote.in(record);
            if (note != null) {
                act(note, serverClock);
            } else if (xa.isOpen()) {
                xa.holdBack(record);
            } else {
                sink.add(record);
            }
        }
        xa.storeHeldBack();
    }

    private void act(BinlogNote note, long serverClock) throws Exception {
        if (note instanceof BinlogNote.Transaction transaction) {
            sink.times().begin(transaction.micros(), serverClock, transaction::isReadAgainFrom);
            xa.begin(transaction);
        } else if (note instanceof BinlogNote.XaPrepared prepared) {
            xa.prepare(prepared.xid());
        } else if (note instanceof BinlogNote.XaDecided decided) {
            xa.decide(decided, cascades.keySet());
        } else if (note instanceof BinlogNote.Stale stale) {
            sink.markStale(stale.table(), stale.cause());
        } else if (note instanceof BinlogNote.RowsChanged rows) {
            cascades.forEach((table, cascade) -> {
                if (cascade.isSetOffBy(rows)) {
                    sink.markStale(table, StaleCause.CASCADE);
                }
            });
        }
    }
}
