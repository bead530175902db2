package dev.varve.e2e.harness;

import dev.varve.model.json.Json;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A Kafka message. A null value is a tombstone. The builders make PostgreSQL's Debezium events, without a schema. */
public record TopicRecord(@Nullable String key, @Nullable String value) {
    /** A row from names and values in turn. Its first column is the key of an event. */
    public static Map<String, @Nullable Object> row(@Nullable Object... namesAndValues) {
        Map<String, @Nullable Object> row = new LinkedHashMap<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            row.put((String) namesAndValues[i], namesAndValues[i + 1]);
        }
        return row;
    }

    public static TopicRecord create(Map<String, ?> row, Instant at, long position) {
        return debezium("c", null, row, at, position);
    }

    public static TopicRecord update(Map<String, ?> row, Instant at, long position) {
        return debezium("u", null, row, at, position);
    }

    public static TopicRecord delete(Map<String, ?> key, Instant at, long position) {
        return debezium("d", key, null, at, position);
    }

    public static TopicRecord debezium(
            String op, @Nullable Map<String, ?> before, @Nullable Map<String, ?> after, Instant at, long position) {
        Map<String, ?> source = Map.of(
                "connector",
                "postgresql",
                "schema",
                "public",
                "table",
                "t",
                "ts_ms",
                at.toEpochMilli(),
                "snapshot",
                Boolean.toString(op.equals("r")),
                "lsn",
                position,
                "sequence",
                Json.write(List.of(Long.toString(position - 1), Long.toString(position))));
        Map<String, ?> keyed = after == null ? before : after;
        Map.Entry<String, ?> key =
                keyed == null ? null : keyed.entrySet().iterator().next();
        return new TopicRecord(
                key == null ? null : Json.write(row(key.getKey(), key.getValue())),
                Json.write(row("op", op, "before", before, "after", after, "source", source)));
    }
}
