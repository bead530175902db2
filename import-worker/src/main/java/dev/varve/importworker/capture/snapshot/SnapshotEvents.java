package dev.varve.importworker.capture.snapshot;

import dev.varve.importworker.capture.source.SourceDatabase;
import io.debezium.data.Envelope;
import java.time.Instant;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Values;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * Makes the events of one table's snapshot. All have the same instant, and a place between two transactions of the log.
 * The deletes sort just before the rows, so a business key that has moved to another primary key stays alive.
 */
final class SnapshotEvents {
    private static final int DELETES = 1;
    private static final int ROWS = 2;

    private final long time;
    private final Struct deletes;
    private final Struct rows;
    private final IdentityHashMap<Schema, Schema> envelopes = new IdentityHashMap<>();

    /** @param placeOfStep as {@link SourceDatabase#snapshotPlace} gives it */
    SnapshotEvents(String table, long micros, IntFunction<Map<String, Object>> placeOfStep) {
        this.time = micros;
        this.deletes = origin(table, micros, placeOfStep.apply(DELETES));
        this.rows = origin(table, micros, placeOfStep.apply(ROWS));
    }

    long time() {
        return time;
    }

    /** The snapshot's event for a row, under the key of an engine's record. */
    SourceRecord row(SourceRecord read, Struct row) {
        Struct value = envelope(Envelope.Operation.READ, rows, row.schema()).put(Envelope.FieldName.AFTER, row);
        return read.newRecord(read.topic(), null, read.keySchema(), read.key(), value.schema(), value, null);
    }

    Struct delete(Struct key) {
        return envelope(Envelope.Operation.DELETE, deletes, key.schema()).put(Envelope.FieldName.BEFORE, key);
    }

    private Struct envelope(Envelope.Operation operation, Struct origin, Schema row) {
        String side = operation == Envelope.Operation.READ ? Envelope.FieldName.AFTER : Envelope.FieldName.BEFORE;
        Schema schema = envelopes.computeIfAbsent(
                row,
                unused -> SchemaBuilder.struct()
                        .name("varve.snapshot.Envelope")
                        .field(side, row)
                        .field(Envelope.FieldName.SOURCE, origin.schema())
                        .field(Envelope.FieldName.OPERATION, Schema.STRING_SCHEMA)
                        .field(Envelope.FieldName.TIMESTAMP, Schema.INT64_SCHEMA)
                        .build());
        return new Struct(schema)
                .put(Envelope.FieldName.SOURCE, origin)
                .put(Envelope.FieldName.OPERATION, operation.code())
                .put(Envelope.FieldName.TIMESTAMP, Instant.now().toEpochMilli());
    }

    /** The envelope's {@code source} block. */
    private static Struct origin(String table, long micros, Map<String, Object> place) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("connector", Objects.requireNonNull(place.get("connector")));
        fields.put("table", table);
        fields.put("snapshot", "true");
        fields.put("ts_ms", micros / 1000);
        fields.put("ts_us", micros);
        fields.putAll(place);
        SchemaBuilder schema = SchemaBuilder.struct();
        fields.forEach((name, value) -> schema.field(name, Values.inferSchema(value)));
        Struct origin = new Struct(schema.build());
        fields.forEach(origin::put);
        return origin;
    }
}
