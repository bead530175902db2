package dev.varve.importworker.capture.engine;

import io.debezium.data.Envelope;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** Reads the change in one of Debezium's records. */
public final class ChangeRecords {
    private ChangeRecords() {}

    /** The table as an import names it; null for a record that is no change, such as a heartbeat. */
    public static @Nullable String table(SourceRecord record) {
        if (record.valueSchema() == null || !Envelope.isEnvelopeSchema(record.valueSchema())) {
            return null;
        }
        Struct origin = origin(record);
        String table = origin.getString("table");
        return origin.schema().field("schema") == null ? table : origin.getString("schema") + '.' + table;
    }

    /** The source's time in microseconds. */
    public static long time(SourceRecord record) {
        return origin(record).getInt64("ts_us");
    }

    public static void setTime(SourceRecord record, long micros) {
        origin(record).put("ts_ms", micros / 1000).put("ts_us", micros).put("ts_ns", micros * 1000);
    }

    public static @Nullable Struct before(SourceRecord record) {
        return row(record, Envelope.FieldName.BEFORE);
    }

    public static @Nullable Struct after(SourceRecord record) {
        return row(record, Envelope.FieldName.AFTER);
    }

    private static @Nullable Struct row(SourceRecord record, String side) {
        return (Struct) ((Struct) record.value()).getWithoutDefault(side);
    }

    /** The envelope's {@code source} block, which has the change's table, time and place in the log. */
    public static Struct origin(SourceRecord record) {
        return ((Struct) record.value()).getStruct(Envelope.FieldName.SOURCE);
    }
}
