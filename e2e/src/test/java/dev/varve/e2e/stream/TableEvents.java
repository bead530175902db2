package dev.varve.e2e.stream;

import static dev.varve.e2e.harness.TopicRecord.row;
import static dev.varve.e2e.harness.VarveClient.day;

import dev.varve.e2e.harness.TopicRecord;
import dev.varve.model.json.Json;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Debezium's events of one PostgreSQL table. Each is dated on a day that is also its position, and keyed by its first column. */
record TableEvents(String database, String table) {
    TableEvents(String table) {
        this("shop", table);
    }

    TopicRecord write(int day, @Nullable Object... row) {
        return event("u", "false", day, row(row));
    }

    TopicRecord delete(int day, int id) {
        return event("d", "false", day, row("id", id));
    }

    TopicRecord truncate(int day) {
        return event("t", "false", day, null);
    }

    /** A snapshot's read with that marker. */
    TopicRecord read(String marker, int day, @Nullable Object... row) {
        return event("r", marker, day, row(row));
    }

    static TopicRecord tombstone(int id) {
        return new TopicRecord(Json.write(row("id", id)), null);
    }

    private TopicRecord event(String op, String snapshot, int day, @Nullable Map<String, @Nullable Object> row) {
        Map<String, ?> source = row(
                "db",
                database,
                "schema",
                "public",
                "table",
                table,
                "ts_ms",
                day(day).toEpochMilli(),
                "lsn",
                day,
                "snapshot",
                snapshot);
        Map.Entry<String, ?> key =
                row == null ? null : row.entrySet().iterator().next();
        return new TopicRecord(
                key == null ? null : Json.write(row(key.getKey(), key.getValue())),
                Json.write(row("op", op, op.equals("d") ? "before" : "after", row, "source", source)));
    }
}
