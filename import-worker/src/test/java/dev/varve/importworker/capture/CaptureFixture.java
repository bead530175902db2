package dev.varve.importworker.capture;

import com.google.common.base.Suppliers;
import dev.varve.importworker.capture.engine.ChangeRecords;
import dev.varve.importworker.capture.state.CapturedTable;
import dev.varve.importworker.capture.state.OwnedCaptureStore;
import dev.varve.platform.database.Databases;
import dev.varve.testing.TestDatabase;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jdbi.v3.core.Jdbi;

/** An owned capture with one table {@code t (id, city)} in a real staging database, and Debezium's records for it. */
public final class CaptureFixture implements AutoCloseable {
    private static final Supplier<Jdbi> DATABASE = Suppliers.memoize(() -> Databases.open(TestDatabase.create()));

    private static final Schema KEY =
            SchemaBuilder.struct().field("id", Schema.INT32_SCHEMA).build();
    private static final Schema ROW = SchemaBuilder.struct()
            .optional()
            .field("id", Schema.INT32_SCHEMA)
            .field("city", Schema.OPTIONAL_STRING_SCHEMA)
            .build();
    private static final Schema ORIGIN = SchemaBuilder.struct()
            .field("table", Schema.STRING_SCHEMA)
            .field("ts_ms", Schema.OPTIONAL_INT64_SCHEMA)
            .field("ts_us", Schema.INT64_SCHEMA)
            .field("ts_ns", Schema.OPTIONAL_INT64_SCHEMA)
            .field("file", Schema.STRING_SCHEMA)
            .field("pos", Schema.OPTIONAL_INT64_SCHEMA)
            .field("row", Schema.OPTIONAL_INT32_SCHEMA)
            .build();
    private static final Schema ENVELOPE = SchemaBuilder.struct()
            .name("shop.t.Envelope")
            .field("before", ROW)
            .field("after", ROW)
            .field("source", ORIGIN)
            .field("op", Schema.STRING_SCHEMA)
            .build();

    public final OwnedCaptureStore owned = OwnedCaptureStore.tryLock(DATABASE.get(), "shop " + UUID.randomUUID())
            .orElseThrow();

    public CaptureFixture() {
        owned.report(OwnedCaptureStore.State.STARTING, null);
        owned.tables().add("t", "topic");
        owned.tables().joinStream(table());
    }

    /** The table as it is stored now. */
    public CapturedTable table() {
        return owned.tables().all().get(0);
    }

    /** An insert if there is no city before, a delete if there is none after, and else an update. */
    public static SourceRecord change(int id, String before, String after, long micros) {
        return record(before == null ? "c" : after == null ? "d" : "u", id, before, after, micros);
    }

    /** A row that a snapshot's query has read. */
    public static SourceRecord read(int id, String city) {
        return record("r", id, null, city, 0);
    }

    public static SourceRecord truncate() {
        return withoutKey(record("t", 0, null, null, 0));
    }

    /** The record as a table without a primary key would have it. */
    public static SourceRecord withoutKey(SourceRecord record) {
        return record.newRecord(record.topic(), null, null, null, record.valueSchema(), record.value(), null);
    }

    /** The row after a change or in a snapshot, as {@code id city}. */
    public static String describe(SourceRecord record) {
        Struct row = ChangeRecords.after(record);
        return row.get("id") + " " + row.get("city");
    }

    private static SourceRecord record(String operation, int id, String before, String after, long micros) {
        Struct value = new Struct(ENVELOPE)
                .put("before", row(id, before))
                .put("after", row(id, after))
                .put(
                        "source",
                        new Struct(ORIGIN)
                                .put("table", "t")
                                .put("ts_us", micros)
                                .put("file", "log.000001"))
                .put("op", operation);
        return new SourceRecord(Map.of(), Map.of(), "shop.t", KEY, new Struct(KEY).put("id", id), ENVELOPE, value);
    }

    private static Struct row(int id, String city) {
        return city == null ? null : new Struct(ROW).put("id", id).put("city", city);
    }

    @Override
    public void close() {
        owned.close();
    }
}
