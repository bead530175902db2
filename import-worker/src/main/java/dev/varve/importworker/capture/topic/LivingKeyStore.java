package dev.varve.importworker.capture.topic;

import dev.varve.importworker.capture.state.CapturedTableStore.Table;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.SqlStatement;

/** The keys that each captured table's topic has left alive. A topic forgets after a week, so it can't tell. */
public final class LivingKeyStore {
    private static final int PAGE = 5_000;

    private final Handle handle;

    public LivingKeyStore(Handle handle) {
        this.handle = handle;
    }

    /** A message key: its schema and its payload as JSON. */
    public record Key(String schema, String payload) {}

    /** Some vanished keys, and where the next of them start. */
    public record Page(List<Key> keys, UUID last) {
        public static final Page START = new Page(List.of(), new UUID(0, 0));
    }

    /** Marks the keys as seen by the table's present snapshot. */
    public void add(Table table, String schema, Collection<String> payloads) {
        handle.createUpdate("""
                        WITH known AS (
                            SELECT id FROM stg.captured_key_schema WHERE table_id = :table AND md5(schema) = md5(:schema)
                        ), added AS (
                            INSERT INTO stg.captured_key_schema (table_id, schema)
                            SELECT :table, :schema WHERE NOT EXISTS (SELECT FROM known)
                            RETURNING id
                        )
                        INSERT INTO stg.captured_key (table_id, snapshot, digest, key_schema, key)
                        SELECT :table, :snapshot, md5(key)::uuid, (TABLE known UNION ALL TABLE added), key
                        FROM unnest(:payloads) AS key
                        ON CONFLICT (table_id, digest) DO UPDATE
                        SET snapshot = excluded.snapshot, key_schema = excluded.key_schema, row_digest = NULL""")
                .bind("table", table.id())
                .bind("snapshot", table.snapshot())
                .bind("schema", schema)
                .bindArray("payloads", String.class, payloads)
                .execute();
    }

    /** Stores the digests of rows that a snapshot has just added, by their keys' payloads. */
    public void noteRows(Table table, Map<String, UUID> digests) {
        bind(handle.createUpdate("""
                        UPDATE stg.captured_key SET row_digest = read.row_digest
                        FROM unnest(:payloads, :digests) AS read (payload, row_digest)
                        WHERE table_id = :table AND digest = md5(payload)::uuid"""), table, digests).execute();
    }

    /** Marks the keys as seen whose rows still have their stored digests, and returns their payloads. */
    public Set<String> keepUnchanged(Table table, Map<String, UUID> digests) {
        return bind(handle.createQuery("""
                        UPDATE stg.captured_key k SET snapshot = :snapshot
                        FROM unnest(:payloads, :digests) AS read (payload, row_digest)
                        WHERE table_id = :table AND digest = md5(payload)::uuid AND k.row_digest = read.row_digest
                        RETURNING payload"""), table, digests)
                .bind("snapshot", table.snapshot())
                .mapTo(String.class)
                .set();
    }

    private static <S extends SqlStatement<S>> S bind(S statement, Table table, Map<String, UUID> digests) {
        return statement
                .bind("table", table.id())
                .bindArray("payloads", String.class, digests.keySet())
                .bindArray("digests", UUID.class, digests.values());
    }

    public void remove(Table table, Collection<String> payloads) {
        handle.createUpdate("""
                        DELETE FROM stg.captured_key
                        WHERE table_id = :table AND digest = ANY (ARRAY(SELECT md5(unnest(:payloads))::uuid))""")
                .bind("table", table.id())
                .bindArray("payloads", String.class, payloads)
                .execute();
    }

    public void clear(Table table) {
        handle.execute("DELETE FROM stg.captured_key WHERE table_id = ?", table.id());
    }

    /** The next keys that the table's present snapshot has not seen. */
    public Page vanished(Table table, Page previous) {
        record Row(UUID digest, Key key) {}
        List<Row> rows = handle.select("""
                        SELECT digest, schema, key
                        FROM stg.captured_key k JOIN stg.captured_key_schema s ON s.id = k.key_schema
                        WHERE k.table_id = ? AND digest > ? AND snapshot < ?
                        ORDER BY digest LIMIT ?""", table.id(), previous.last(), table.snapshot(), PAGE)
                .map((row, context) ->
                        new Row(row.getObject(1, UUID.class), new Key(row.getString(2), row.getString(3))))
                .list();
        return new Page(
                rows.stream().map(Row::key).toList(),
                rows.isEmpty() ? previous.last() : rows.get(rows.size() - 1).digest());
    }
}
