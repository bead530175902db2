package dev.varve.importworker.staging;

import com.google.common.collect.Iterators;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.Origin;
import dev.varve.fold.observation.SnapshotWindow;
import dev.varve.fold.observation.StagedBatch;
import dev.varve.fold.observation.Truncation;
import dev.varve.model.Entity;
import dev.varve.platform.database.CopyWriter;
import dev.varve.platform.database.Databases;
import dev.varve.platform.outbox.Outbox;
import dev.varve.platform.staging.StagingReader;
import dev.varve.protocol.message.Staged;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.apache.commons.lang3.ObjectUtils;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** One batch of an entity, inside its transaction. */
public final class BatchWriter {
    static final int KEYS_A_PART = 10_000;

    private final Handle transaction;
    private final Outbox outbox;
    private final Entity entity;
    private final long number;
    private final boolean newTable;
    private StagedBatch.Scope scope = StagedBatch.Scope.LISTED;

    /** The latest time of the batch's events, or that of its file. */
    private @Nullable Long newest;

    /** What the batch's job did, for the load log. */
    public record Summary(
            long job,
            StagedBatch.Kind kind,
            boolean dryRun,
            long read,
            long rejected,
            List<String> warnings,
            List<String> stateWarnings) {
        public Summary(
                long job, StagedBatch.Kind kind, boolean dryRun, long read, long rejected, List<String> warnings) {
            this(job, kind, dryRun, read, rejected, warnings, List.of());
        }
    }

    BatchWriter(Handle transaction, Outbox outbox, Entity entity, long number, boolean newTable) {
        this.transaction = transaction;
        this.outbox = outbox;
        this.entity = entity;
        this.number = number;
        this.newTable = newTable;
    }

    public long number() {
        return number;
    }

    public Handle transaction() {
        return transaction;
    }

    public Entity entity() {
        return entity;
    }

    public String observations() {
        return StagingTables.observations(entity.id());
    }

    /** Stages events' observations, except those from before their key was forgotten. May be called many times. */
    public void observe(List<Observation> observations) {
        // In the order of the index, so that neighbours share its pages.
        List<Observation> kept = new ErasedKeys(transaction, entity.id())
                .without(observations).stream()
                        .sorted(Comparator.comparing(Observation::key))
                        .toList();
        copy(transaction, observations(), number, kept.iterator());
        kept.forEach(observation -> reaches(observation.time()));
        list(kept.stream().map(Observation::key).iterator());
    }

    public static void copy(Handle handle, String table, long number, Iterator<Observation> observations) {
        if (observations.hasNext()) {
            CopyWriter.copy(handle, table, rows(number, observations));
        }
    }

    /** Whether this transaction has created the table of observations, which {@link #fill} needs. */
    public boolean canFill() {
        return newTable;
    }

    /** Stages an entity's first batch, with one row for each key, so that its load can read it in one pass. */
    public void fill(Iterator<Observation> observations) {
        CopyWriter.fill(transaction, observations(), rows(number, observations));
        scope(StagedBatch.Scope.SOLE);
    }

    private static Consumer<CopyWriter> rows(long number, Iterator<Observation> observations) {
        return copy -> {
            while (observations.hasNext()) {
                Observation observation = observations.next();
                copy.row()
                        .bigint(number)
                        .nullableBigint(observation.time())
                        .bigint(observation.offset())
                        .integer(observation.importId())
                        .integer(observation.lane())
                        .smallint(observation.kind().code())
                        .bool(observation.lifts())
                        .uuid(observation.digest())
                        .text(observation.key())
                        .bytea(observation.position())
                        .bytea(observation.values())
                        .bytea(Origin.toBytes(observation.origin()));
            }
        };
    }

    public void truncate(List<Truncation> truncations) {
        if (!truncations.isEmpty()) {
            copyTruncations(transaction, "stg.truncation", entity.id(), number, truncations);
            scope(StagedBatch.Scope.ALL);
        }
    }

    public static void copyTruncations(
            Handle handle, String table, int entity, long number, List<Truncation> truncations) {
        CopyWriter.copy(
                handle,
                "%s (entity, batch, %s)".formatted(table, StagingReader.TRUNCATION_COLUMNS),
                copy -> truncations.forEach(cut -> copy.row()
                        .integer(entity)
                        .bigint(number)
                        .integer(cut.importId())
                        .bigint(cut.time())
                        .integer(cut.lane())
                        .bigint(cut.offset())
                        .bytea(cut.position())
                        .bytea(Origin.toBytes(cut.origin()))
                        .bytea(SnapshotWindow.toBytes(cut.snapshot()))));
    }

    /** Makes the batch visible with the commit, and tells the load service after it. */
    public void finish(Summary summary) {
        if (number == 1) {
            // Building the index once is far cheaper than keeping it up during a first load.
            // Every page will take more rows soon, and looking for equal keys would cost more than it saves.
            transaction.execute(
                    "CREATE INDEX ON " + observations() + " (key) WITH (fillfactor = 70, deduplicate_items = off)");
        }
        transaction
                .createUpdate("""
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
                .bind("entity", entity.id())
                .bind("number", number)
                .bind("scope", scope)
                .bindMethods(summary)
                .bindArray("warnings", String.class, summary.warnings())
                .bindArray("states", String.class, summary.stateWarnings())
                .execute();
        if (summary.kind() != StagedBatch.Kind.EVENTS && !JobLocks.claimEnd(transaction, summary.job())) {
            throw new CancellationException("the job has ended");
        }
        outbox.add(transaction, new Staged(entity.id(), number), summary.job(), number);
    }

    public void scope(StagedBatch.Scope scope) {
        this.scope = scope;
    }

    public void reaches(@Nullable Long time) {
        newest = ObjectUtils.max(newest, time);
    }

    /** A key may be listed more than once. */
    public void list(Iterator<String> keys) {
        for (Iterator<List<String>> parts = Iterators.partition(keys, KEYS_A_PART); parts.hasNext(); ) {
            transaction
                    .createUpdate("""
                            INSERT INTO stg.batch_part (entity, batch, part, keys)
                            SELECT :entity, :batch, coalesce(max(part), 0) + 1, :keys
                            FROM stg.batch_part WHERE entity = :entity AND batch = :batch""")
                    .bind("entity", entity.id())
                    .bind("batch", number)
                    .bind("keys", Databases.array(parts.next()))
                    .execute();
        }
    }

    /** Lists the keys of a query that gives {@code key} and {@code line}, in the order of the lines. */
    public void list(String query) {
        transaction
                .createUpdate("""
                        INSERT INTO stg.batch_part (entity, batch, part, keys)
                        SELECT :entity, :batch, part + (
                                   SELECT coalesce(max(part), 0) + 1 FROM stg.batch_part
                                   WHERE entity = :entity AND batch = :batch),
                               array_agg(key ORDER BY n)
                        FROM (SELECT key, n, n / :size AS part
                              FROM (SELECT key, row_number() OVER (ORDER BY line) AS n FROM (%s) listed) numbered) parts
                        GROUP BY part""".formatted(query))
                .bind("entity", entity.id())
                .bind("batch", number)
                .bind("size", KEYS_A_PART)
                .execute();
    }
}
