package dev.varve.importworker.capture.mysql.binlog;

import dev.varve.importworker.capture.state.StaleCause;
import java.util.BitSet;
import java.util.Map;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** Something in a binary log that Debezium has no record for. An engine delivers it in order with the changes. */
sealed interface BinlogNote {
    /** Null for any other record. */
    static @Nullable BinlogNote in(SourceRecord record) {
        return record instanceof Carrier carrier ? carrier.note : null;
    }

    /**
     * A transaction starts, in any database of the server.
     *
     * @param micros as the log has it, which is mostly in whole seconds
     * @param xa whether its changes are only prepared, and count once an {@link XaDecided} commits them
     */
    record Transaction(BinlogPoint start, long micros, boolean xa) implements BinlogNote {
        boolean isReadAgainFrom(Map<String, ?> offset) {
            return start.compareTo(BinlogPoint.of(offset)) >= 0;
        }
    }

    /** Ends the changes of an XA transaction. */
    record XaPrepared(String xid) implements BinlogNote {}

    /** An XA COMMIT or XA ROLLBACK. */
    record XaDecided(String xid, boolean committed, BinlogPoint at) implements BinlogNote {}

    /** Rows of a table, captured or not, were deleted or had those columns updated. That may have set off a cascade. */
    record RowsChanged(String database, String table, boolean deleted, BitSet updated) implements BinlogNote {}

    /** A captured table may have changed in a way that no event tells. */
    record Stale(String table, StaleCause cause) implements BinlogNote {}

    /** The record in which a note passes through Debezium's queue. */
    final class Carrier extends SourceRecord {
        private final BinlogNote note;

        Carrier(BinlogNote note, Map<String, ?> partition, Map<String, ?> offset) {
            super(partition, offset, "varve.notes", null, null);
            this.note = note;
        }
    }
}
