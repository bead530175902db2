package dev.varve.importworker.capture.topic;

import dev.varve.importworker.capture.state.CapturedTable;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.mapper.reflect.ConstructorMapper;
import org.jdbi.v3.core.statement.SqlStatement;

/**
 * The living keys of each captured table: those whose last event in its topic is no delete. A snapshot needs them to
 * tell which rows have vanished, and the topic can't say, since it keeps only a week.
 */
public record LivingKeyStore(Handle handle, int pageSize) {
    static final int PAGE_SIZE = 5_000;

    /** A stored key: its schema and its payload as JSON, and the digest by which keys are sorted. */
    public record Key(UUID digest, String schema, String payload) {}

    /** Stores the keys as living, and as seen by the table's latest snapshot. */
    void add(CapturedTable table, String schema, Collection<String> payloads) {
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
    void saveRowDigests(CapturedTable table, Map<String, UUID> digests) {
        bind(handle.createUpdate("""
                        UPDATE stg.captured_key SET row_digest = read.row_digest
                        FROM unnest(:payloads, :digests) AS read (payload, row_digest)
                        WHERE table_id = :table AND digest = md5(payload)::uuid"""), table, digests).execute();
    }

    /** Marks the keys as seen whose rows still have their stored digests, and returns their payloads. */
    Set<String> keepUnchanged(CapturedTable table, Map<String, UUID> digests) {
        return bind(handle.createQuery("""
                        UPDATE stg.captured_key k SET snapshot = :snapshot
                        FROM unnest(:payloads, :digests) AS read (payload, row_digest)
                        WHERE table_id = :table AND digest = md5(payload)::uuid AND k.row_digest = read.row_digest
                        RETURNING payload"""), table, digests)
                .bind("snapshot", table.snapshot())
                .mapTo(String.class)
                .set();
    }

    private static <S extends SqlStatement<S>> S bind(S statement, CapturedTable table, Map<String, UUID> digests) {
        return statement
                .bind("table", table.id())
                .bindArray("payloads", String.class, digests.keySet())
                .bindArray("digests", UUID.class, digests.values());
    }

    void remove(CapturedTable table, Collection<String> payloads) {
        handle.createUpdate("""
                        DELETE FROM stg.captured_key
                        WHERE table_id = :table AND digest = ANY (ARRAY(SELECT md5(unnest(:payloads))::uuid))""")
                .bind("table", table.id())
                .bindArray("payloads", String.class, payloads)
                .execute();
    }

    void clear(CapturedTable table) {
        handle.execute("DELETE FROM stg.captured_key WHERE table_id = ?", table.id());
    }

    /** The page of keys after the previous one that the table's latest snapshot has not seen. */
    List<Key> vanished(CapturedTable table, List<Key> previous) {
        UUID after = previous.isEmpty()
                ? new UUID(0, 0)
                : previous.get(previous.size() - 1).digest();
        return handle.select("""
                        SELECT digest, schema, key AS payload
                        FROM stg.captured_key k JOIN stg.captured_key_schema s ON s.id = k.key_schema
                        WHERE k.table_id = ? AND digest > ? AND snapshot < ?
                        ORDER BY digest LIMIT ?""", table.id(), after, table.snapshot(), pageSize)
                .map(ConstructorMapper.of(Key.class))
                .list();
    }
}
