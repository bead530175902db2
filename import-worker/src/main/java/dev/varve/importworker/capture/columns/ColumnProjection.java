package dev.varve.importworker.capture.columns;

import com.google.common.collect.MapMaker;
import dev.varve.events.LeftOutColumns;
import io.debezium.data.Envelope;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Removes the columns that a {@link ColumnChoice} leaves out from a table's events. Each event is judged by its own
 * columns, since the log may still hold events from before the table was altered.
 */
public final class ColumnProjection {
    /** Stands for the schema of events that lose no column. */
    private static final Schema WHOLE = SchemaBuilder.struct().build();

    private final TableReads reads;
    private final Set<String> reviewed;

    /**
     * The narrowed schema for each envelope schema. Debezium makes one schema object for each definition of a table.
     */
    private final Map<Schema, Schema> envelopes = new MapMaker().weakKeys().makeMap();

    ColumnProjection(TableReads reads, ColumnChoice choice) {
        this.reads = reads;
        this.reviewed = choice.reviewed();
    }

    /** A row without a primary key is identified by all of its values, so it keeps them all. */
    public SourceRecord apply(SourceRecord event) {
        if (!(event.key() instanceof Struct key)) {
            return event;
        }
        Struct change = (Struct) event.value();
        Schema envelope = envelopes.computeIfAbsent(change.schema(), whole -> narrow(whole, key.schema()));
        if (envelope.equals(WHOLE)) {
            return event;
        }
        Struct narrowed = new Struct(envelope);
        for (Field field : envelope.fields()) {
            Object value = change.getWithoutDefault(field.name());
            if (value != null) {
                narrowed.put(field, isRow(field) ? copy((Struct) value, field.schema()) : value);
            }
        }
        return event.newRecord(
                event.topic(), event.kafkaPartition(), key.schema(), key, envelope, narrowed, event.timestamp());
    }

    /**
     * The value of the {@link LeftOutColumns} header for a row that {@link #apply} returned. Null if the row is whole.
     */
    public static @Nullable String leftOut(Schema row) {
        return row.parameters() == null ? null : row.parameters().get(LeftOutColumns.HEADER);
    }

    private Schema narrow(Schema envelope, Schema key) {
        Schema row = envelope.field(Envelope.FieldName.AFTER).schema();
        List<String> columns = row.fields().stream().map(Field::name).toList();
        Set<String> read = reads.among(columns);
        List<String> leftOut = columns.stream()
                .filter(name -> reviewed.contains(name) && !read.contains(name) && key.field(name) == null)
                .toList();
        if (leftOut.isEmpty()) {
            return WHOLE;
        }
        SchemaBuilder narrowRow = SchemaBuilder.struct()
                .name(row.name())
                .optional()
                .parameter(LeftOutColumns.HEADER, LeftOutColumns.encode(leftOut));
        row.fields().stream()
                .filter(field -> !leftOut.contains(field.name()))
                .forEach(field -> narrowRow.field(field.name(), field.schema()));
        Schema built = narrowRow.build();
        SchemaBuilder narrow = SchemaBuilder.struct().name(envelope.name()).version(envelope.version());
        envelope.fields().forEach(field -> narrow.field(field.name(), isRow(field) ? built : field.schema()));
        return narrow.build();
    }

    private static boolean isRow(Field field) {
        return field.name().equals(Envelope.FieldName.BEFORE) || field.name().equals(Envelope.FieldName.AFTER);
    }

    private static Struct copy(Struct row, Schema narrow) {
        Struct copy = new Struct(narrow);
        for (Field field : narrow.fields()) {
            Object value = row.getWithoutDefault(field.name());
            if (value != null) {
                copy.put(field, value);
            }
        }
        return copy;
    }
}
