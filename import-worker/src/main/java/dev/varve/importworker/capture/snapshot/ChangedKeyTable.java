package dev.varve.importworker.capture.snapshot;

import dev.varve.importworker.capture.state.CapturedTable;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.jdbi.v3.core.Handle;

/** The keys that the log has changed since a snapshot began, in a temporary table that closing drops. */
final class ChangedKeyTable implements AutoCloseable {
    private final Handle handle;

    ChangedKeyTable(Handle handle) {
        this.handle = handle;
        handle.execute("DROP TABLE IF EXISTS pg_temp.changed_key");
        handle.execute("""
                CREATE TEMPORARY TABLE changed_key (
                    table_id int, digest uuid, early boolean NOT NULL, PRIMARY KEY (table_id, digest))""");
    }

    /** For each of those keys that has changed, whether a change was early in the sense of {@link TableSnapshot}. */
    Map<String, Boolean> find(CapturedTable table, Collection<String> payloads) {
        return handle.createQuery("""
                        SELECT key, early
                        FROM unnest(:payloads) AS key, LATERAL (
                            SELECT early FROM pg_temp.changed_key
                            WHERE table_id = :table AND digest = md5(key)::uuid LIMIT 1) AS change""")
                .bind("table", table.id())
                .bindArray("payloads", String.class, payloads)
                .reduceResultSet(new HashMap<String, Boolean>(), (found, row, context) -> {
                    found.put(row.getString("key"), row.getBoolean("early"));
                    return found;
                });
    }

    void save(CapturedTable table, Map<String, Boolean> early) {
        handle.createUpdate("""
                        INSERT INTO pg_temp.changed_key
                        SELECT :table, md5(key)::uuid, early FROM unnest(:payloads, :early) AS change (key, early)
                        ON CONFLICT (table_id, digest) DO UPDATE SET early = excluded.early""")
                .bind("table", table.id())
                .bindArray("payloads", String.class, early.keySet())
                .bindArray("early", Boolean.class, early.values())
                .execute();
    }

    @Override
    public void close() {
        handle.execute("DROP TABLE pg_temp.changed_key");
    }
}
