package dev.varve.e2e.stream;

import static dev.varve.e2e.harness.Event.row;
import static dev.varve.e2e.harness.Varve.day;

import dev.varve.e2e.harness.Event;
import dev.varve.model.json.Json;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Debezium's events of one PostgreSQL table. Each is dated on a day that is also its position, and keyed by its first column. */
record Changes(String database, String table) {
    Changes(String table) {
        this("shop", table);
    }

    Event write(int day, @Nullable Object... row) {
        return event("u", "false", day, row(row));
    }

    Event delete(int day, int id) {
        return event("d", "false", day, row("id", id));
    }

    Event truncate(int day) {
        return event("t", "false", day, null);
    }

    /** A snapshot's read with that marker. */
    Event read(String marker, int day, @Nullable Object... row) {
        return event("r", marker, day, row(row));
    }

    static Event tombstone(int id) {
        return new Event(Json.write(row("id", id)), null);
    }

    private Event event(String op, String snapshot, int day, @Nullable Map<String, @Nullable Object> row) {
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
        return new Event(
                key == null ? null : Json.write(row(key.getKey(), key.getValue())),
                Json.write(row("op", op, op.equals("d") ? "before" : "after", row, "source", source)));
    }
}
