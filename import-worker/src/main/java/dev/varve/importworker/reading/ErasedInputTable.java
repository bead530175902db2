package dev.varve.importworker.reading;

import dev.varve.importworker.staging.BatchWriter;
import org.jdbi.v3.core.Handle;

/**
 * The table {@code stg.erased_input}, through which a {@code forget} flows down. A row tells one reading import that a key of
 * its input has lost values to an erasure. The import then deletes all that it has ever made of that key and no longer
 * holds, and tells its own readers of the keys that this concerned.
 */
public final class ErasedInputTable {
    private final Handle handle;
    private final int importId;

    /** What a catch-up has to erase. */
    enum Pending {
        NOTHING,
        /** The keys that are now in the temporary table {@code erased_input}. */
        SOME_KEYS,
        /** As {@link #SOME_KEYS}, but an input can't tell which of its keys have lost values. */
        ANY_KEY,
        /** An input's table has yet to show an erasure, so the catch-up must wait. */
        NOT_LOADED
    }

    ErasedInputTable(Handle handle, int importId) {
        this.handle = handle;
        this.importId = importId;
    }

    /** Tells the entity's readers that the batch erases that key. */
    public static void add(BatchWriter batch, String key) {
        batch.transaction()
                .execute("""
                INSERT INTO stg.erased_input (import_id, entity, key)
                SELECT import_id, ?, ? FROM stg.reading WHERE ? = ANY(ever_read)""", batch.entity().id(), key, batch.entity().id());
    }

    /** Tells the entity's readers and its load that the batch erases values of the keys of that query; null stands for any key. */
    static void addAll(BatchWriter batch, String keys) {
        batch.transaction().execute("""
                INSERT INTO stg.erased_input (import_id, entity, key)
                SELECT import_id, %1$d, key FROM stg.reading, (%2$s) erased WHERE %1$d = ANY(ever_read);
                UPDATE stg.entity SET last_input_erasure = %3$d WHERE id = %1$d""".formatted(batch.entity().id(), keys, batch.number()));
    }

    /** Call it in the snapshot of the catch-up. */
    Pending take() {
        record Found(boolean notLoaded, boolean someKeys, boolean anyKey) {}
        Found found = handle.createQuery("""
                        SELECT EXISTS (
                                   SELECT FROM stg.reading, stg.entity e JOIN cor.loaded_batches l ON l.entity = e.id
                                   WHERE import_id = :import AND e.id = ANY(ever_read) AND (
                                       last_input_erasure > loaded_batch OR EXISTS (
                                           SELECT FROM stg.batch WHERE entity = e.id AND number > loaded_batch
                                                                   AND kind = 'ERASURE' AND NOT dry_run)))
                               OR EXISTS (SELECT FROM stg.readings WHERE import_id = :import AND held_up) AS not_loaded,
                               count(*) > 0 AS some_keys, count(*) > count(key) AS any_key
                        FROM stg.erased_input WHERE import_id = :import""")
                .bind("import", importId)
                .mapTo(Found.class)
                .one();
        if (found.notLoaded() || !found.someKeys()) {
            return found.notLoaded() ? Pending.NOT_LOADED : Pending.NOTHING;
        }
        handle.execute(
                "CREATE TEMP TABLE erased_input AS SELECT * FROM stg.erased_input WHERE import_id = " + importId);
        return found.anyKey() ? Pending.ANY_KEY : Pending.SOME_KEYS;
    }

    /** Deletes the rows that {@link #take} has found. */
    void dropTaken() {
        handle.execute("DELETE FROM stg.erased_input WHERE id IN (SELECT id FROM pg_temp.erased_input)");
    }
}
