package dev.varve.importworker.stream.drift;

import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.state.EventLogTable;
import dev.varve.importworker.stream.state.StateStore;
import dev.varve.importworker.stream.state.StreamTable;
import dev.varve.model.value.ValueText;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Stores an import's {@link KnownColumns}, and the warnings that follow from them. Corrections change neither. */
public record KnownColumnStore(StateStore state) {
    public KnownColumns read() {
        KnownColumns known = new KnownColumns();
        state.query("SELECT topic, name FROM stg.topic_column WHERE import_id = :import")
                .map((row, context) -> Map.entry(row.getString("topic"), row.getString("name")))
                .forEach(column -> known.names().put(column.getKey(), column.getValue()));
        state.query("SELECT * FROM stg.topic_schema WHERE import_id = :import")
                .map((row, context) -> Map.entry(schema(row), sighting(row)))
                .forEach(schema -> known.schemas().put(schema.getKey(), schema.getValue()));
        return known;
    }

    /** Adds to what is stored. If two workers have seen the same schema, the earlier sighting stays. */
    void add(KnownColumns learnt) {
        learnt.names()
                .asMap()
                .forEach((topic, names) -> state.update("""
                        INSERT INTO stg.topic_column SELECT :import, :topic, unnest(:names::text[])
                        ON CONFLICT DO NOTHING""")
                        .bind("topic", topic)
                        .bindArray("names", String.class, names)
                        .execute());
        learnt.schemas()
                .forEach((schema, first) -> state.update("""
                        INSERT INTO stg.topic_schema AS known
                        SELECT :import, md5(given::text)::uuid, given.*, :micros, :position, :snapshot, :partitionId, :offset
                        FROM (VALUES (:topic, :table, :columns::text[], :keyColumns::text[])) given
                        ON CONFLICT (import_id, digest) DO UPDATE
                        SET (micros, position, snapshot, lane, "offset") =
                            (excluded.micros, excluded.position, excluded.snapshot, excluded.lane, excluded."offset")
                        WHERE excluded.micros <= known.micros""")
                        .bind("topic", schema.topic())
                        .bind("table", ValueText.storable(schema.table()))
                        .bindArray(
                                "columns",
                                String.class,
                                storable(schema.columns()).stream().sorted().toList())
                        .bindArray("keyColumns", String.class, storable(schema.keyColumns()))
                        .bindMethods(first)
                        .bindMethods(first.eventId())
                        .execute());
    }

    /** Replaces the import's warnings about columns by those that follow from all that is stored. */
    public void renewWarnings(StreamImport streamImport) {
        StreamTable.of(state.handle(), streamImport.id())
                .setColumnWarnings(UnseenColumns.warnings(streamImport, read()));
    }

    private static List<String> storable(Collection<String> names) {
        return names.stream().map(ValueText::storable).toList();
    }

    private static TopicSchema schema(ResultSet row) throws SQLException {
        return new TopicSchema(
                row.getString("topic"),
                row.getString("source_table"),
                Set.copyOf(texts(row, "columns")),
                texts(row, "key_columns"));
    }

    private static SchemaSighting sighting(ResultSet row) throws SQLException {
        return new SchemaSighting(
                row.getLong("micros"),
                row.getBytes("position"),
                row.getBoolean("snapshot"),
                EventLogTable.eventId(row));
    }

    private static List<String> texts(ResultSet row, String column) throws SQLException {
        return List.of((String[]) row.getArray(column).getArray());
    }
}
