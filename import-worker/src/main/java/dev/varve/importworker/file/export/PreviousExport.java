package dev.varve.importworker.file.export;

import dev.varve.fold.observation.FileJob;
import dev.varve.importworker.file.mapped.ScratchStore;
import dev.varve.importworker.spool.DigestList;
import dev.varve.model.Entity;
import dev.varve.platform.database.CopyReader;
import dev.varve.platform.staging.StagingViewStore;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Reads the rows of the export that a file is compared with. For a large file, it does so while that is parsed. */
public final class PreviousExport {
    /** By then the file's progress tells about how many rows it has. */
    private static final int ROWS_TO_JUDGE = 20_000;

    private final ScratchStore scratch;
    private final int entity;
    private final FileBatchWriter.Spec spec;
    private @Nullable Supplier<Optional<Early>> early;

    /** The head's rows as they were after that batch, or later. */
    private record Early(long lastBatch, DigestList rows) {}

    public PreviousExport(ScratchStore scratch, Entity entity, FileBatchWriter.Spec spec) {
        this.scratch = scratch;
        this.entity = entity.id();
        this.spec = spec;
    }

    /** Takes how many of the file's rows are read, and what part of the file they are if that is known. */
    public void expect(long rows, @Nullable Double progress) {
        if (early == null && rows >= ROWS_TO_JUDGE) {
            long expected = progress == null ? rows : (long) (rows / progress);
            DigestList list = scratch.digestList();
            early = scratch.aside(transaction -> readEarly(transaction, expected, list));
        }
    }

    /** Call it under the entity's lock. Events leave a chain alone, but other batches may extend it or erase a key. */
    DigestList rows(Handle transaction, ExportStore chain, FileJob head) {
        return (early == null ? Optional.<Early>empty() : early.get())
                .filter(read -> onlyEventsAfter(transaction, read.lastBatch()))
                .map(Early::rows)
                .orElseGet(() -> copy(transaction, chain.rowsAt(head), scratch.digestList()));
    }

    private Optional<Early> readEarly(Handle transaction, long expected, DigestList list) {
        ExportStore.planForScans(transaction);
        StagingViewStore staged = StagingViewStore.latest(transaction, entity);
        ExportStore chain = new ExportStore(transaction, entity, spec.importId(), staged.fileJobs());
        FileJob head = chain.head();
        return head == null || !chain.takes(spec, expected)
                ? Optional.empty()
                : Optional.of(new Early(staged.lastBatch(), copy(transaction, chain.rowsAt(head), list)));
    }

    private boolean onlyEventsAfter(Handle transaction, long batch) {
        return transaction
                .select(
                        "SELECT NOT EXISTS (SELECT FROM stg.batch WHERE entity = ? AND number > ? AND kind <> 'EVENTS')",
                        entity,
                        batch)
                .mapTo(boolean.class)
                .one();
    }

    private static DigestList copy(Handle transaction, String query, DigestList list) {
        try (CopyReader rows = new CopyReader(transaction, query)) {
            while (rows.next()) {
                list.add(Objects.requireNonNull(rows.bytea()), rows.uuid());
            }
        }
        return list;
    }
}
