package dev.varve.importworker.staging;

import com.google.common.collect.Iterators;
import dev.varve.fold.observation.StagedBatch;
import dev.varve.platform.database.Databases;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** An entity's batches ({@code stg.batch}), and the keys that each has listed for its load ({@code stg.batch_part}). */
final class BatchTable {
    /** The load service reads a batch's keys one part at a time. */
    static final int KEYS_PER_PART = 10_000;

    private final Handle handle;
    private final int entity;

    BatchTable(Handle handle, int entity) {
        this.handle = handle;
        this.entity = entity;
    }

    /** Also moves the entity's newest change up to {@code newest}, but not into the future and not for a dry run. */
    void add(long number, StagedBatch.Scope scope, @Nullable Long newest, BatchWriter.Summary summary) {
        handle.createUpdate("""
                        WITH numbered AS (
                            UPDATE stg.entity SET last_batch = :number, newest = greatest(newest, (
                                SELECT to_timestamp(least(micros / 1e6, extract(epoch FROM now())))
                                FROM CAST(:newest AS bigint) micros
                                WHERE micros IS NOT NULL AND NOT :dryRun))
                            WHERE id = :entity)
                        INSERT INTO stg.batch (
                            entity, number, job, kind, scope, dry_run, read, rejected, warnings, state_warnings, follows)
                        SELECT :entity, :number, :job, :kind, :scope, :dryRun, :read, :rejected, :warnings, :states, newest
                        FROM stg.entity WHERE id = :entity""")
                .bind("newest", newest)
                .bind("entity", entity)
                .bind("number", number)
                .bind("scope", scope)
                .bindMethods(summary)
                .bindArray("warnings", String.class, summary.warnings())
                .bindArray("states", String.class, summary.stateWarnings())
                .execute();
    }

    void markAsRehearsal(long number, long job) {
        handle.execute("UPDATE stg.batch SET rehearsal = true WHERE entity = ? AND number = ?", entity, number);
        keepJobRunning(number, job);
    }

    /** Takes the job's id off the batch's message, or the job would count as having staged its last batch. */
    void keepJobRunning(long number, long job) {
        handle.execute("UPDATE stg.outbox SET job = 0 WHERE job = ? AND batch = ?", job, number);
    }

    void listKeys(long batch, Iterator<String> keys, int keysPerPart) {
        Iterators.partition(keys, keysPerPart)
                .forEachRemaining(part -> handle.createUpdate("""
                        INSERT INTO stg.batch_part (entity, batch, part, keys)
                        SELECT :entity, :batch, coalesce(max(part), 0) + 1, :keys
                        FROM stg.batch_part WHERE entity = :entity AND batch = :batch""")
                        .bind("entity", entity)
                        .bind("batch", batch)
                        .bind("keys", Databases.array(part))
                        .execute());
    }

    /** The query gives {@code key} and {@code line}. */
    void listKeys(long batch, String query, int keysPerPart) {
        handle.createUpdate("""
                        INSERT INTO stg.batch_part (entity, batch, part, keys)
                        SELECT :entity, :batch, part + (
                                   SELECT coalesce(max(part), 0) + 1 FROM stg.batch_part
                                   WHERE entity = :entity AND batch = :batch),
                               array_agg(key ORDER BY n)
                        FROM (SELECT key, n, n / :size AS part
                              FROM (SELECT key, row_number() OVER (ORDER BY line) AS n FROM (%s) listed) numbered) parts
                        GROUP BY part""".formatted(query))
                .bind("entity", entity)
                .bind("batch", batch)
                .bind("size", keysPerPart)
                .execute();
    }

    /** 0 if there is no batch. */
    long lastNumber() {
        return handle.select("SELECT coalesce(max(number), 0) FROM stg.batch WHERE entity = ?", entity)
                .mapTo(long.class)
                .one();
    }

    /** The last batch that waits for its load, of those that are not a stream's. */
    Optional<Long> lastUnloadedOfJobs() {
        return lastUnloaded("kind <> 'EVENTS'");
    }

    /** The last batch that waits for its load, of those up to that number. */
    Optional<Long> lastUnloadedUpTo(long number) {
        return lastUnloaded("number <= " + number);
    }

    private Optional<Long> lastUnloaded(String condition) {
        return handle.select("""
                        SELECT number FROM stg.batch JOIN cor.loaded_batches USING (entity)
                        WHERE entity = ? AND number > loaded_batch AND %s
                        ORDER BY number DESC LIMIT 1""".formatted(condition), entity).mapTo(long.class).findOne();
    }

    /**
     * Deletes, for all entities, the loaded batches' lists of keys, the loaded batches of streams, and the loaded dry runs
     * with their rows. Does nothing while another worker is at it, or before the load service has made its view.
     */
    static void removeLoaded(Handle transaction) {
        boolean myTurn = transaction.createQuery("""
                        SELECT has_table_privilege(to_regclass('cor.loaded_batches'), 'SELECT') IS TRUE
                           AND pg_try_advisory_xact_lock(hashtext('varve janitor'), 0)""").mapTo(boolean.class).one();
        if (!myTurn) {
            return;
        }
        transaction.execute("""
                DELETE FROM stg.batch_part p USING cor.loaded_batches l
                WHERE l.entity = p.entity AND p.batch <= l.loaded_batch;
                DELETE FROM stg.batch b USING cor.loaded_batches l
                WHERE l.entity = b.entity AND b.number <= l.loaded_batch AND b.kind = 'EVENTS'""");
        WithdrawnRejectStore.discardLoaded(transaction);
        transaction
                .createQuery("""
                        DELETE FROM stg.batch b USING cor.loaded_batches l
                        WHERE l.entity = b.entity AND b.number <= l.loaded_batch AND b.dry_run
                        RETURNING b.entity, b.number""")
                .map((row, context) -> Map.entry(row.getInt("entity"), row.getLong("number")))
                .list()
                .forEach(dryRun -> VoidBatchStore.removeContent(transaction, dryRun.getKey(), dryRun.getValue()));
    }
}
