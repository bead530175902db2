package dev.varve.importworker.file.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterators;
import dev.varve.fold.observation.FileJob;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.StagedBatch;
import dev.varve.fold.timeline.ExportReach;
import dev.varve.importworker.file.mapped.ScratchStore;
import dev.varve.importworker.spool.DigestList;
import dev.varve.importworker.spool.Spool;
import dev.varve.importworker.spool.SpooledRow;
import dev.varve.importworker.staging.BatchWriter;
import dev.varve.mapping.outcome.ErasedKeys;
import dev.varve.model.Import;
import dev.varve.platform.staging.StagingViewStore;
import java.math.BigDecimal;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Stages a file's rows. An import's full exports form a chain, in which each stores only how it differs from the one
 * before it. That is mere compression: what a job said stays the same whatever is later undone or loaded late.
 */
public final class FileBatchWriter {
    /** From this many rows on, an entity's first file fills its table in one pass. */
    private static final int BULK_ROWS = 50_000;

    private final BatchWriter batch;
    private final Handle transaction;
    private final ScratchStore scratch;
    private final Spool rows;
    private final Spec spec;
    private final StagingViewStore staged;
    private final List<FileJob> jobs;
    private final ExportStore chain;
    private final ClearGuard guard;

    /**
     * A file job's settings.
     *
     * @param maxShrink the import's {@code max_shrink}, if it has one
     * @param dated whether the rows have times of their own
     */
    public record Spec(
            long job,
            int importId,
            long micros,
            Import.Mode mode,
            boolean clear,
            boolean force,
            @Nullable BigDecimal maxShrink,
            boolean dated) {

        public Spec withoutClear() {
            return new Spec(job, importId, micros, mode, false, force, maxShrink, dated);
        }
    }

    private FileBatchWriter(BatchWriter batch, Spool rows, long keylessRejects, ScratchStore scratch, Spec spec) {
        this.scratch = scratch;
        this.batch = batch;
        this.transaction = batch.transaction();
        this.spec = spec;
        this.rows = withoutForgotten(rows);
        this.staged = StagingViewStore.after(transaction, batch.entity().id(), batch.number() - 1);
        this.jobs = staged.fileJobs();
        this.chain = new ExportStore(transaction, batch.entity().id(), spec.importId(), jobs);
        this.guard = new ClearGuard(
                transaction,
                new HeldKeyStore(chain, batch.observations(), spec),
                spec,
                this.rows,
                keylessRejects,
                jobs);
    }

    /**
     * The rows are in the file's order, and their keys are unique unless it is dated.
     *
     * @param keylessRejects how many more rows the file has, which were rejected without a readable key
     */
    public static void stage(
            BatchWriter batch,
            Spool rows,
            long keylessRejects,
            ScratchStore scratch,
            Spec spec,
            PreviousExport before) {
        new FileBatchWriter(batch, rows, keylessRejects, scratch, spec).stage(before);
    }

    private void stage(PreviousExport before) {
        ExportStore.planForScans(transaction);
        long count = rows.size();
        FileJob head = chain.head();
        boolean chained = chain.takes(spec, count);
        if (chained && head != null) {
            storeDifference(head, before.rows(transaction, chain, head));
        } else {
            storeAll();
        }
        batch.reaches(spec.micros());
        transaction
                .createUpdate("""
                        INSERT INTO stg.file_job (entity, batch, job, import_id, micros, mode, clear, chained, row_count)
                        VALUES (:entity, :batch, :job, :importId, :micros, :mode, :clear, :chained, :count)""")
                .bind("entity", batch.entity().id())
                .bind("batch", batch.number())
                .bind("chained", chained)
                .bind("count", count)
                .bindMethods(spec)
                .execute();
    }

    private void storeAll() {
        guard.check();
        if (batch.canFill() && !spec.dated() && rows.size() >= BULK_ROWS) {
            batch.fill(observations(rows.rows()));
        } else {
            store(rows.rows());
            list(rows.rows());
            batch.scope(spec.clear() && batch.number() > 1 ? StagedBatch.Scope.ALL : StagedBatch.Scope.LISTED);
        }
    }

    private void storeDifference(FileJob head, DigestList before) {
        BitSet unchanged = new BitSet(rows.size());
        Spool difference = scratch.spool();
        before.forEach((key, digest) -> {
            int row = rows.find(key);
            if (row < 0) {
                difference.add(SpooledRow.absent(new String(key, UTF_8)));
            } else if (rows.hasDigest(row, digest)) {
                unchanged.set(row);
            }
        });
        guard.check(head, before.size(), difference.size());
        int absent = difference.size();
        rows.rows(row -> !unchanged.get(row)).forEachRemaining(difference::add);
        store(difference.rows());
        FileJob export = new FileJob(
                batch.number(),
                spec.job(),
                spec.importId(),
                spec.micros(),
                spec.mode(),
                spec.clear(),
                true,
                false,
                false);
        ExportReach reach = ExportReach.of(export, head, batch.entity(), jobs, staged.truncations());
        list(reach.mayAddUnchangedKeys() ? rows.rows() : difference.rows(row -> row >= absent));
        list(difference.rows(row -> row < absent));
        if (reach.keys() == ExportReach.Keys.ALL) {
            batch.scope(StagedBatch.Scope.ALL);
        } else if (reach.keys() == ExportReach.Keys.RECENTLY_OBSERVED) {
            batch.list("SELECT DISTINCT key, 0 AS line FROM %s WHERE batch < %d AND (micros >= %d OR batch = ANY(%s))"
                    .formatted(
                            batch.observations(),
                            batch.number(),
                            reach.headTime(),
                            ExportStore.batches(reach.jobsSinceHead().stream())));
        }
    }

    private void store(Iterator<SpooledRow> some) {
        batch.copy(observations(some));
    }

    private Iterator<Observation> observations(Iterator<SpooledRow> some) {
        return Iterators.transform(some, row -> row.observation(spec.importId()));
    }

    private void list(Iterator<SpooledRow> some) {
        batch.list(Iterators.transform(some, SpooledRow::key));
    }

    private Spool withoutForgotten(Spool all) {
        ErasedKeys forgotten = batch.erasedKeys();
        if (forgotten.isEmpty()) {
            return all;
        }
        Spool kept = scratch.spool();
        Iterators.filter(
                        all.rows(),
                        row -> !forgotten.covers(row.key(), Objects.requireNonNullElse(row.micros(), spec.micros())))
                .forEachRemaining(kept::add);
        return kept;
    }
}
