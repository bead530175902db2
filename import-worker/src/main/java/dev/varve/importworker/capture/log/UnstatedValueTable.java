package dev.varve.importworker.capture.log;

import dev.varve.importworker.capture.state.CapturedTableStore.Table;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jspecify.annotations.Nullable;

/** By key, the large values that the log has not stated since its table began to wait for a snapshot. */
public final class UnstatedValueTable {
    private final Handle handle;

    public UnstatedValueTable(Handle handle) {
        this.handle = handle;
    }

    /**
     * One key's.
     *
     * @param event the key's first change, if there are such columns
     * @param onlyIn the one snapshot that still shows those values, if they have been overwritten since
     */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    public record Unstated(
            List<String> columns,
            byte @Nullable [] event,
            @Nullable Integer onlyIn) {}

    /** By the key's payload. */
    public Map<String, Unstated> find(Table table, Collection<String> payloads) {
        return handle.createQuery("""
                        SELECT key, columns, event, only_in
                        FROM unnest(:payloads) AS key, LATERAL (
                            SELECT * FROM stg.unstated_value
                            WHERE table_id = :table AND digest = md5(key)::uuid LIMIT 1) AS unstated""")
                .bind("table", table.id())
                .bindArray("payloads", String.class, payloads)
                .reduceResultSet(new HashMap<String, Unstated>(), (found, row, context) -> {
                    List<String> columns = List.of((String[]) row.getArray(2).getArray());
                    found.put(
                            row.getString(1), new Unstated(columns, row.getBytes(3), row.getObject(4, Integer.class)));
                    return found;
                });
    }

    public boolean any(Table table) {
        return handle.select("SELECT EXISTS (SELECT FROM stg.unstated_value WHERE table_id = ?)", table.id())
                .mapTo(boolean.class)
                .one();
    }

    public void save(Table table, Map<String, Unstated> byKey) {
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

    public void clear(Table table) {
        handle.execute("DELETE FROM stg.unstated_value WHERE table_id = ?", table.id());
    }
}
