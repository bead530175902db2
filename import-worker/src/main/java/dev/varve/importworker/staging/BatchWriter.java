package dev.varve.importworker.staging;

import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.StagedBatch;
import dev.varve.mapping.outcome.ErasedKeys;
import dev.varve.mapping.outcome.StagedOutput;
import dev.varve.model.Entity;
import dev.varve.platform.outbox.Outbox;
import dev.varve.protocol.message.Staged;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.apache.commons.lang3.ObjectUtils;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * One batch of an entity, inside its transaction. Besides its rows, a batch tells the load service which keys to fold:
 * those that it {@linkplain #list(Iterator) lists}, or all of them if its {@linkplain #scope scope} says so.
 */
public final class BatchWriter {
    private final Handle transaction;
    private final Outbox outbox;
    private final Entity entity;
    private final long number;
    private final boolean newTable;
    private final BatchTable batches;
    private final StagedObservationStore observations;
    private final OutputWriter writer;
    private StagedBatch.Scope scope = StagedBatch.Scope.LISTED;

    /** The latest time of the batch's events, or that of its file. */
    private @Nullable Long newest;

    /**
     * What the batch's job did, for the load log.
     *
     * @param stateWarnings see {@link StagedOutput}
     */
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
        this.batches = new BatchTable(transaction, entity.id());
        this.observations = StagedObservationStore.of(transaction, entity.id());
        this.writer =
                new OutputWriter(transaction, entity.id(), observations, RejectStore.of(transaction, entity.id()));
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

    /** The name of the entity's table of observations. */
    public String observations() {
        return StagedObservationStore.observations(entity.id());
    }

    /**
     * Stages what events gave, and lists their keys. May be called many times.
     *
     * @param job the job under which rejects and rule errors are shown
     * @return what was written, which is the output without the rows of erased keys
     */
    public StagedOutput write(long job, StagedOutput output) {
        StagedOutput written = writer.write(number, job, output);
        written.observations().forEach(observation -> reaches(observation.time()));
        list(written.observations().stream().map(Observation::key).iterator());
        if (!written.truncations().isEmpty()) {
            scope(StagedBatch.Scope.ALL);
        }
        return written;
    }

    /** As {@link #write}, for observations alone. */
    public void observe(List<Observation> more) {
        StagedOutput output = new StagedOutput();
        output.observations().addAll(more);
        write(0, output);
    }

    /**
     * For a file, which drops the rows of these keys itself: it must do so before it compares its rows with the export
     * before it, so {@link #copy} and {@link #fill} would be too late.
     */
    public ErasedKeys erasedKeys() {
        return writer.erasedKeys();
    }

    /** Stages a file's observations as they come, without holding them in memory. The caller lists their keys. */
    public void copy(Iterator<Observation> rows) {
        observations.copy(number, rows);
    }

    /** Whether this transaction has created the table of observations, which {@link #fill} needs. */
    public boolean canFill() {
        return newTable;
    }

    /** As {@link #copy}, for an entity's first batch with one row for each key. Its load then reads it in one pass. */
    public void fill(Iterator<Observation> rows) {
        observations.fill(number, rows);
        scope(StagedBatch.Scope.SOLE);
    }

    /** Adds a file's rejects and rule errors, without those of erased keys. */
    public void write(long job, FaultyFileRows rows) {
        writer.write(job, rows);
    }

    public void scope(StagedBatch.Scope scope) {
        this.scope = scope;
    }

    /** Notes that the batch holds a change of that time, in microseconds. The latest one shows how fresh the entity is. */
    public void reaches(@Nullable Long time) {
        newest = ObjectUtils.max(newest, time);
    }

    /** Lists keys for the load, which numbers new keys in this order. A key may be listed more than once. */
    public void list(Iterator<String> keys) {
        batches.listKeys(number, keys, BatchTable.KEYS_PER_PART);
    }

    /** Lists the keys of a query that gives {@code key} and {@code line}, in the order of the lines. */
    public void list(String query) {
        batches.listKeys(number, query, BatchTable.KEYS_PER_PART);
    }

    /**
     * Makes the batch visible with the commit, and tells the load service after it.
     *
     * @throws CancellationException if the job has ended meanwhile, so that the transaction is rolled back
     */
    public void finish(Summary summary) {
        if (number == 1) {
            observations.createIndex();
        }
        batches.add(number, scope, newest, summary);
        if (summary.kind() != StagedBatch.Kind.EVENTS && !OpenJobStore.claimEnd(transaction, summary.job())) {
            throw new CancellationException("the job has ended");
        }
        outbox.add(transaction, new Staged(entity.id(), number), summary.job(), number);
    }
}
