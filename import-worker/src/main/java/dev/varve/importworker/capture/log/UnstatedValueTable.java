package dev.varve.importworker.capture.log;

import dev.varve.importworker.capture.state.CapturedTable;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jspecify.annotations.Nullable;

/**
 * Stores for {@link LargeValues}, by key, the columns that the log has not stated since the table's snapshot became
 * due.
 */
record UnstatedValueTable(Handle handle) {
    /**
     * What one key's changes have left unstated.
     *
     * @param event the key's first change; null if there are no such columns
     * @param onlyIn set once a later change has overwritten the values: the number of the one snapshot that still shows
     *     them
     */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    record Unstated(
            List<String> columns,
            byte @Nullable [] event,
            @Nullable Integer onlyIn) {}

    /** By the key's payload. */
    Map<String, Unstated> find(CapturedTable table, Collection<String> payloads) {
        return handle.createQuery("""
                        SELECT key, columns, event, only_in
                        FROM unnest(:payloads) AS key, LATERAL (
                            SELECT * FROM stg.unstated_value
                            WHERE table_id = :table AND digest = md5(key)::uuid LIMIT 1) AS unstated""")
                .bind("table", table.id())
                .bindArray("payloads", String.class, payloads)
                .reduceResultSet(new HashMap<String, Unstated>(), (found, row, context) -> {
                    List<String> columns =
                            List.of((String[]) row.getArray("columns").getArray());
                    found.put(
                            row.getString("key"),
                            new Unstated(columns, row.getBytes("event"), row.getObject("only_in", Integer.class)));
                    return found;
                });
    }

    boolean any(CapturedTable table) {
        return handle.select("SELECT EXISTS (SELECT FROM stg.unstated_value WHERE table_id = ?)", table.id())
                .mapTo(boolean.class)
                .one();
    }

    void save(CapturedTable table, Map<String, Unstated> byKey) {
        try (PreparedBatch batch = handle.prepareBatch("""
                INSERT INTO stg.unstated_value VALUES (:table, md5(:key)::uuid, :columns, :event, :onlyIn)
                ON CONFLICT (table_id, digest) DO UPDATE
                SET columns = excluded.columns, event = excluded.event, only_in = excluded.only_in""")) {
            byKey.forEach((payload, unstated) -> batch.bind("table", table.id())
                    .bind("key", payload)
                    .bindArray("columns", String.class, unstated.columns())
                    .bind("event", unstated.event())
                    .bind("onlyIn", unstated.onlyIn())
                    .add());
            batch.execute();
        }
    }

    void clear(CapturedTable table) {
        handle.execute("DELETE FROM stg.unstated_value WHERE table_id = ?", table.id());
    }
}
