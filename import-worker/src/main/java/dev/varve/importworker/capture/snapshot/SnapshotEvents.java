package dev.varve.importworker.capture.snapshot;

import dev.varve.importworker.capture.mysql.binlog.BinlogPoint;
import dev.varve.importworker.capture.source.LogPosition;
import dev.varve.model.Source;
import io.debezium.data.Envelope;
import java.time.Instant;
import java.util.IdentityHashMap;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * The events of one table's snapshot, all at one instant and between two transactions of the log. The deletes lie just
 * before the rows, so a business key that has moved to another primary key stays alive.
 */
public final class SnapshotEvents {
    private static final int DELETES = 1;
    private static final int ROWS = 2;

    private final long time;
    private final Struct deletes;
    private final Struct rows;
    private final IdentityHashMap<Schema, Schema> envelopes = new IdentityHashMap<>();

    SnapshotEvents(Source.Database source, String table, long micros, LogPosition position) {
        Schema schema = sourceSchema(source.engine());
        this.time = micros;
        this.deletes = origin(schema, source, table, position, DELETES);
        this.rows = origin(schema, source, table, position, ROWS);
    }

    long time() {
        return time;
    }

    /** The snapshot's event for a row, under the key of an engine's record. */
    SourceRecord row(SourceRecord read, Struct row) {
        Struct value = envelope(Envelope.Operation.READ, rows, row.schema()).put(Envelope.FieldName.AFTER, row);
        return read.newRecord(read.topic(), null, read.keySchema(), read.key(), value.schema(), value, null);
    }

    public SchemaAndValue delete(Struct key) {
        Struct value =
                envelope(Envelope.Operation.DELETE, deletes, key.schema()).put(Envelope.FieldName.BEFORE, key);
        return new SchemaAndValue(value.schema(), value);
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

    private static Schema sourceSchema(Source.Database.Engine engine) {
        SchemaBuilder schema = SchemaBuilder.struct()
                .field("connector", Schema.STRING_SCHEMA)
                .field("table", Schema.STRING_SCHEMA)
                .field("snapshot", Schema.STRING_SCHEMA)
                .field("ts_ms", Schema.INT64_SCHEMA)
                .field("ts_us", Schema.INT64_SCHEMA);
        return engine == Source.Database.Engine.POSTGRES
                ? schema.field("sequence", Schema.STRING_SCHEMA)
                        .field("lsn", Schema.INT64_SCHEMA)
                        .build()
                : schema.field("file", Schema.STRING_SCHEMA)
                        .field("pos", Schema.INT64_SCHEMA)
                        .field("row", Schema.INT32_SCHEMA)
                        .build();
    }

    private Struct origin(Schema schema, Source.Database source, String table, LogPosition position, int step) {
        Struct origin = new Struct(schema)
                .put("table", table)
                .put("snapshot", "true")
                .put("ts_ms", time / 1000)
                .put("ts_us", time);
        Map<String, Object> offset = position.offset();
        if (source.engine() == Source.Database.Engine.POSTGRES) {
            // The next transaction's changes have the same previous commit, and real positions after it.
            return origin.put("connector", "postgresql")
                    .put("sequence", "[\"" + offset.get("lsn_commit") + "\",\"" + step + "\"]")
                    .put("lsn", offset.get("lsn_commit"));
        }
        // The byte before, since the next change can start right at the position.
        return origin.put("connector", source.engine() == Source.Database.Engine.MYSQL ? "mysql" : "mariadb")
                .put("file", offset.get("file"))
                .put("pos", BinlogPoint.of(offset).position() - 1)
                .put("row", step);
    }
}
