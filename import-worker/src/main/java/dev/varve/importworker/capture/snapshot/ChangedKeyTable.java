package dev.varve.importworker.capture.snapshot;

import dev.varve.importworker.capture.state.CapturedTableStore.Table;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.jdbi.v3.core.Handle;

/** The keys that the log has changed since a snapshot began. They lie in a temporary table, which closing drops. */
public final class ChangedKeyTable implements AutoCloseable {
    private final Handle handle;

    public ChangedKeyTable(Handle handle) {
        this.handle = handle;
        handle.execute("DROP TABLE IF EXISTS pg_temp.changed_key");
        handle.execute("""
                CREATE TEMPORARY TABLE changed_key (
                    table_id int, digest uuid, early boolean NOT NULL, PRIMARY KEY (table_id, digest))""");
    }

    /** By the key's payload, whether the snapshot's row may show one of its changes already. */
    public Map<String, Boolean> find(Table table, Collection<String> payloads) {
        return handle.createQuery("""
                        SELECT key, early
                        FROM unnest(:payloads) AS key, LATERAL (
                            SELECT early FROM pg_temp.changed_key
                            WHERE table_id = :table AND digest = md5(key)::uuid LIMIT 1) AS change""")
                .bind("table", table.id())
                .bindArray("payloads", String.class, payloads)
                .reduceResultSet(new HashMap<String, Boolean>(), (found, row, context) -> {
                    found.put(row.getString(1), row.getBoolean(2));
                    return found;
                });
    }

    public void save(Table table, Map<String, Boolean> early) {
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
