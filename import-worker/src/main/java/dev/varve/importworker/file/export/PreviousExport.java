package dev.varve.importworker.file.export;

import dev.varve.fold.observation.FileJob;
import dev.varve.importworker.file.mapped.ScratchStore;
import dev.varve.importworker.spool.DigestList;
import dev.varve.model.Entity;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Fetches the keys and digests of the export that a file is compared with. For a large file it starts while that is still
 * being parsed, on a second connection.
 */
public final class PreviousExport {
    private final ScratchStore scratch;
    private final int entity;
    private final FileJobSpec spec;
    private @Nullable Supplier<Optional<Prefetched>> prefetched;

    /** The digests of the export that was the chain's head after that batch. */
    private record Prefetched(long lastBatch, DigestList digests) {}

    public PreviousExport(ScratchStore scratch, Entity entity, FileJobSpec spec) {
        this.scratch = scratch;
        this.entity = entity.id();
        this.spec = spec;
    }

    /**
     * Starts the prefetch once the file has shown itself to be large.
     *
     * @param progress the share of the file that those rows are, if it is known
     */
    public void noteRowsRead(long rows, @Nullable Double progress) {
        if (prefetched == null && rows >= scratch.sizes().rowsToEstimate()) {
            long expectedRows = progress == null ? rows : (long) (rows / progress);
            DigestList list = scratch.digestList();
            prefetched = scratch.prefetch(transaction -> {
                ExportStore exports = ExportStore.latest(transaction, entity, spec);
                return Optional.ofNullable(exports.head())
                        .filter(head -> exports.chains(expectedRows))
                        .map(head -> new Prefetched(exports.lastBatch(), exports.readDigests(head, list)));
            });
        }
    }

    /**
     * Call it under the entity's lock. The prefetched digests are used if only events have been staged since. Any other
     * batch may have extended the chain or erased a key, so they are then read again.
     */
    DigestList digests(ExportStore exports, FileJob head) {
        return (prefetched == null ? Optional.<Prefetched>empty() : prefetched.get())
                .filter(read -> exports.onlyEventsAfter(read.lastBatch()))
                .map(Prefetched::digests)
                .orElseGet(() -> exports.readDigests(head, scratch.digestList()));
    }
}
