package dev.varve.importworker.staging;

import java.util.Map;
import org.jdbi.v3.core.Handle;

/** Takes a job's batch out of staging as if the job had never run. The batch must not be loaded. */
public final class VoidBatchStore {
    private static final String COLUMNS =
            "micros, \"offset\", import_id, lane, kind, lifts, digest, key, position, \"values\", origin";

    private VoidBatchStore() {}

    /** The caller's transaction must hold the entity's lock, as that of {@link Staging#append} does. */
    public static void remove(Handle transaction, int entity, long number, long job) {
        rebaseLaterExports(transaction, entity, number);
        transaction.execute("""
                UPDATE stg.entity e SET newest = b.follows FROM stg.batch b
                WHERE e.id = %1$d AND b.entity = e.id AND b.number = %2$d AND e.last_batch = b.number;
                UPDATE stg.batch SET scope = 'ALL' WHERE entity = %1$d AND number > %2$d AND kind = 'FILE';
                DELETE FROM stg.batch WHERE entity = %1$d AND number = %2$d;
                DELETE FROM stg.batch_part WHERE entity = %1$d AND batch = %2$d;
                DELETE FROM stg.reject WHERE entity = %1$d AND job = %3$d;
                DELETE FROM cls.rule_error WHERE entity = %1$d AND job = %3$d""".formatted(entity, number, job));
        removeContent(transaction, entity, number);
    }

    /** Deletes all that readers of staging would see of the batch, but not its row in {@code stg.batch}. */
    static void removeContent(Handle transaction, int entity, long number) {
        transaction.execute("""
                DELETE FROM stg.observation_%1$d WHERE batch = %2$d;
                DELETE FROM stg.file_job WHERE entity = %1$d AND batch = %2$d;
                DELETE FROM stg.correction WHERE entity = %1$d AND batch = %2$d;
                DELETE FROM stg.undo WHERE entity = %1$d AND batch = %2$d;
                DELETE FROM stg.truncation WHERE entity = %1$d AND batch = %2$d""".formatted(entity, number));
    }

    /**
     * A later export that was compared with the voided one has stored only what differs from it, and now gets the other
     * rows. That happens only to batches of the first release, which staged a file before the one ahead of it was
     * loaded.
     */
    private static void rebaseLaterExports(Handle transaction, int entity, long number) {
        var dryRunByExport = transaction
                .select("""
                        SELECT later.batch, b.dry_run
                        FROM stg.file_job voided
                        JOIN stg.file_job later USING (entity, import_id, chained)
                        JOIN stg.batch b ON b.entity = later.entity AND b.number = later.batch
                        JOIN stg.batch own ON own.entity = voided.entity AND own.number = voided.batch
                        WHERE voided.entity = ? AND voided.batch = ? AND chained AND NOT own.dry_run
                          AND later.batch > voided.batch
                        ORDER BY later.batch""", entity, number)
                .map((row, context) -> Map.entry(row.getLong("batch"), row.getBoolean("dry_run")))
                .list();
        for (Map.Entry<Long, Boolean> export : dryRunByExport) {
            transaction.execute(
                    """
                    INSERT INTO %1$s (batch, %2$s) SELECT %3$d, %2$s FROM %1$s voided
                    WHERE batch = %4$d AND NOT EXISTS (SELECT FROM %1$s own WHERE own.batch = %3$d AND own.key = voided.key)""".formatted(StagedObservationStore.observations(entity), COLUMNS, export.getKey(), number));
            if (!export.getValue()) {
                return; // the exports after it were compared with it
            }
        }
    }
}
