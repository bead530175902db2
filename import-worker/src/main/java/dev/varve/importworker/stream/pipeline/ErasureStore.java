package dev.varve.importworker.stream.pipeline;

import dev.varve.fold.observation.Observation;
import dev.varve.importworker.staging.BatchWriter;
import dev.varve.importworker.staging.ErasedKeyTable;
import dev.varve.importworker.stream.state.StateStore;
import dev.varve.importworker.stream.state.StateWarningTable;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jdbi.v3.core.Handle;

/** Erases a business key from what streams remember. */
public final class ErasureStore {
    private ErasureStore() {}

    /** From the tables of all of the entity's imports. The key must be in {@code stg.forgotten} already. */
    public static void erase(BatchWriter batch, String key) {
        Handle transaction = batch.transaction();
        long erasedAt = ErasedKeyTable.read(transaction, batch.entity().id()).until(key);
        batch.entity().imports().forEach(anImport -> {
            // The new revision fences a batch that was made before the erasure.
            if (transaction.execute("UPDATE stg.stream SET revision = revision + 1 WHERE import_id = ?", anImport.id())
                    > 0) {
                StateStore memory = StateStore.stored(transaction, anImport.id());
                eraseEvents(memory, key);
                eraseJoined(memory, key, Long.MAX_VALUE, erasedAt);
            }
        });
    }

    /** Erases the kept rows behind a key's joined rows up to the time at which it was forgotten. */
    public static void eraseJoined(StateStore memory, String key, long erasedAt) {
        eraseJoined(memory, key, erasedAt, erasedAt);
    }

    /** An event that moved its row to the key stays as one that took the row from its earlier key. */
    private static void eraseEvents(StateStore memory, String key) {
        List<String> statements = List.of(
                """
                UPDATE memory.row_key
                SET kind = CASE WHEN key = :key THEN :deleted ELSE kind END,
                    digest = CASE WHEN key = :key THEN NULL ELSE digest END,
                    "values" = CASE WHEN key = :key THEN NULL ELSE "values" END,
                    key = nullif(key, :key), before_key = nullif(before_key, :key), ended = nullif(ended, :key)
                WHERE import_id = :import AND :key IN (key, before_key, ended)""",
                "DELETE FROM memory.heir WHERE import_id = :import AND :key IN (key, old_key)",
                "DELETE FROM memory.stated_input WHERE import_id = :import AND key = :key",
                "UPDATE memory.joined_row SET ended = NULL WHERE import_id = :import AND ended = :key");
        statements.forEach(sql -> memory.update(sql)
                .bind("key", key)
                .bind("deleted", Observation.Kind.DELETED.code())
                .execute());
    }

    /** A primary row keeps its events from the time on at which it has another key. */
    private static void eraseJoined(StateStore memory, String key, long upTo, long erasedAt) {
        List<UUID> rows = memory.query("""
                        WITH last AS (
                            SELECT row_id, max(micros) AS micros FROM memory.joined_row
                            WHERE import_id = :import AND key = :key AND micros <= :upTo GROUP BY row_id),
                        cut AS (
                            SELECT row_id, least(:upTo, (SELECT min(micros) - 1 FROM memory.joined_row j
                                WHERE j.row_id = last.row_id AND j.micros > last.micros AND j.key <> :key)) AS micros
                            FROM last),
                        events AS (DELETE FROM memory.source_row s USING cut WHERE s.row_id = cut.row_id AND s.micros <= cut.micros),
                        joined AS (DELETE FROM memory.joined_row j USING cut WHERE j.row_id = cut.row_id AND j.micros <= cut.micros)
                        INSERT INTO memory.erased_row SELECT :import, row_id, least(micros, :erasedAt) FROM cut
                        ON CONFLICT (row_id) DO UPDATE SET micros = greatest(erased_row.micros, excluded.micros)
                        RETURNING row_id""")
                .bind("key", key)
                .bind("upTo", upTo)
                .bind("erasedAt", erasedAt)
                .mapTo(UUID.class)
                .list();
        if (!rows.isEmpty()) {
            Set<UUID> gone = new HashSet<>(rows);
            memory.entries("source_row", "DISTINCT row_id", rows)
                    .mapTo(UUID.class)
                    .forEach(gone::remove);
            new StateWarningTable(memory).joined(gone, Map.of());
        }
        while (!rows.isEmpty()) {
            rows = eraseOwnPartners(memory, rows, erasedAt);
        }
    }

    /**
     * Unlinks those of the rows that are gone, and erases the partners that no other row reaches. While rows wait to
     * be joined it can't be told which those are, and they stay.
     */
    private static List<UUID> eraseOwnPartners(StateStore memory, List<UUID> rows, long erasedAt) {
        List<UUID> links =
                StateStore.withRows(memory.query("""
                        DELETE FROM memory.row_link l
                        WHERE import_id = :import AND row_id = ANY(:rows)
                          AND NOT EXISTS (SELECT FROM memory.source_row s WHERE s.row_id = l.row_id)
                        RETURNING link"""), rows).mapTo(UUID.class).list();
        return memory.query("""
                        WITH own AS (
                            SELECT DISTINCT row_id FROM memory.row_link partner
                            WHERE import_id = :import AND reaches = ANY(:links)
                              AND NOT EXISTS (SELECT FROM memory.changed_row WHERE import_id = :import)
                              AND NOT EXISTS (
                                  SELECT FROM memory.row_link same JOIN memory.row_link other ON other.link = same.reaches
                                  WHERE same.row_id = partner.row_id)),
                        events AS (DELETE FROM memory.source_row WHERE row_id IN (SELECT row_id FROM own))
                        INSERT INTO memory.erased_row SELECT :import, row_id, :erasedAt FROM own
                        ON CONFLICT (row_id) DO UPDATE SET micros = greatest(erased_row.micros, excluded.micros)
                        RETURNING row_id""")
                .bindArray("links", UUID.class, links)
                .bind("erasedAt", erasedAt)
                .mapTo(UUID.class)
                .list();
    }
}
