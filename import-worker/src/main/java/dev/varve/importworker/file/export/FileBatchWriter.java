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
import java.util.BitSet;
import java.util.Iterator;
import java.util.Objects;

/**
 * Writes a file's rows into a batch, and tells the load which keys to fold. A file that joins its import's chain of
 * exports stores only how it differs from the chain's head. Any other file stores every row.
 */
public final class FileBatchWriter {
    private final BatchWriter batch;
    private final ScratchStore scratch;
    private final FileJobSpec spec;
    private final Spool rows;
    private final ExportStore exports;
    private final ClearGuard guard;

    /**
     * Prepares to write one file.
     *
     * @param rows in the file's order, and then the marks of filtered rows; their keys are unique unless they have times of their own
     * @param keylessRejects how many more rows the file has, which were rejected without a readable key
     */
    public FileBatchWriter(BatchWriter batch, Spool rows, long keylessRejects, ScratchStore scratch, FileJobSpec spec) {
        this.batch = batch;
        this.scratch = scratch;
        this.spec = spec;
        this.rows = withoutErasedKeys(rows);
        this.exports = ExportStore.before(batch, spec);
        this.guard =
                new ClearGuard(spec, new HeldKeyStore(exports, spec), this.rows, keylessRejects, exports.allJobs());
    }

    public void write(PreviousExport previous) {
        FileJob head = exports.head();
        FileJob job = spec.stagedAs(batch.number(), exports.chains(rows.size()));
        if (job.chained() && head != null) {
            writeDifference(job, head, previous.digests(exports, head));
        } else {
            writeAll();
        }
        batch.reaches(spec.micros());
        exports.add(job, rows.size());
    }

    private void writeAll() {
        guard.check();
        if (batch.canFill() && !spec.dated() && rows.size() >= scratch.sizes().bulkRows()) {
            batch.fill(observations(rows.rows()));
        } else {
            batch.copy(observations(rows.rows()));
            list(rows.rows());
            batch.scope(spec.clear() && batch.number() > 1 ? StagedBatch.Scope.ALL : StagedBatch.Scope.LISTED);
        }
    }

    private void writeDifference(FileJob job, FileJob head, DigestList headRows) {
        BitSet unchanged = new BitSet(rows.size());
        Spool difference = scratch.spool();
        HeldKeyStore.Counts counts = new HeldKeyStore.Counts(rows);
        headRows.forEach((key, digest) -> {
            int row = rows.find(key);
            if (!SpooledRow.FILTERED_DIGEST.equals(digest)) {
                counts.add(row);
            }
            if (row < 0) {
                difference.add(SpooledRow.absent(new String(key, UTF_8)));
            } else if (rows.hasDigest(row, digest)) {
                unchanged.set(row);
            }
        });
        int absent = difference.size();
        guard.checkAfterComparing(head, counts);
        rows.rows(row -> !unchanged.get(row)).forEachRemaining(difference::add);
        batch.copy(observations(difference.rows()));

        // The file's own rows are listed first, so that new keys are numbered in its order.
        ExportReach reach = ExportReach.of(job, head, batch.entity(), exports.allJobs(), exports.truncations());
        list(reach.mayAddUnchangedKeys() ? rows.rows() : difference.rows(row -> row >= absent));
        list(difference.rows(row -> row < absent));
        switch (reach.keys()) {
            case DIFFERING -> {}
            case RECENTLY_OBSERVED -> batch.list(exports.recentKeysQuery(reach));
            case ALL -> batch.scope(StagedBatch.Scope.ALL);
        }
    }

    private Iterator<Observation> observations(Iterator<SpooledRow> some) {
        return Iterators.transform(some, row -> row.observation(spec.importId()));
    }

    private void list(Iterator<SpooledRow> some) {
        batch.list(Iterators.transform(some, SpooledRow::key));
    }

    private Spool withoutErasedKeys(Spool all) {
        ErasedKeys erased = batch.erasedKeys();
        if (erased.isEmpty()) {
            return all;
        }
        Spool kept = scratch.spool();
        Iterators.filter(
                        all.rows(),
                        row -> !erased.covers(row.key(), Objects.requireNonNullElse(row.micros(), spec.micros())))
                .forEachRemaining(kept::add);
        return kept;
    }
}
