package dev.varve.importworker.stream.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.events.RawRecord;
import dev.varve.importworker.stream.read.TestStream;
import dev.varve.model.json.Json;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Makes Debezium's events of one PostgreSQL table, without a schema. A row is given as names and values in turn, and
 * its first column is the message key. An event's day is also its position in the log.
 */
public record DebeziumTable(String topic, String table) {
    /** The placeholder for a large value that an update left alone. */
    public static final String UNCHANGED = "__debezium_unavailable_value";

    /** A record for a partition of a topic. */
    public record Sent(String topic, int partition, RawRecord record) {
        public Sent inPartition(int other) {
            return new Sent(topic, other, record);
        }

        /** As the create that follows the delete of that id when a primary key changes. */
        public Sent formerly(int id) {
            Map<String, byte[]> headers = Map.of("__debezium.oldkey", json(row("id", id)));
            return new Sent(topic, partition, new RawRecord(record.key(), record.value(), headers, record.timestamp()));
        }

        public Sent withoutMessageKey() {
            return new Sent(
                    topic, partition, new RawRecord(null, record.value(), record.headers(), record.timestamp()));
        }
    }

    /** A table in a topic of the same name. */
    public DebeziumTable(String table) {
        this(table, table);
    }

    public Sent write(int day, @Nullable Object... row) {
        return event("u", "false", day, day, null, row(row));
    }

    public Sent delete(int day, int id) {
        return event("d", "false", day, day, row("id", id), null);
    }

    public Sent truncate(int day) {
        return event("t", "false", day, day, null, null);
    }

    /** A snapshot's read. The marker is {@code first}, {@code true}, {@code last} or {@code incremental}. */
    public Sent read(String marker, int day, @Nullable Object... row) {
        return event("r", marker, day, day, null, row(row));
    }

    public Sent tombstone(int day, int id) {
        return new Sent(topic, 0, new RawRecord(json(row("id", id)), null, Map.of(), TestStream.millis(day)));
    }

    public Sent event(
            String op,
            String snapshot,
            int day,
            long position,
            @Nullable Map<String, ?> before,
            @Nullable Map<String, ?> after) {
        Map<String, ?> source = row(
                "db",
                "shop",
                "schema",
                "public",
                "table",
                table,
                "ts_ms",
                TestStream.millis(day),
                "lsn",
                position,
                "snapshot",
                snapshot);
        Map<String, ?> keyed = after == null ? before : after;
        Map.Entry<String, ?> key =
                keyed == null ? null : keyed.entrySet().iterator().next();
        byte[] value = json(row("op", op, "before", before, "after", after, "source", source));
        return new Sent(
                topic,
                0,
                new RawRecord(
                        key == null ? null : json(row(key.getKey(), key.getValue())),
                        value,
                        Map.of(),
                        TestStream.millis(day)));
    }

    public static Map<String, @Nullable Object> row(@Nullable Object... namesAndValues) {
        Map<String, @Nullable Object> row = new LinkedHashMap<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            row.put((String) namesAndValues[i], namesAndValues[i + 1]);
        }
        return row;
    }

    private static byte[] json(Object value) {
        return Json.write(value).getBytes(UTF_8);
    }
}
