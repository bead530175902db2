package dev.varve.importworker.stream.read;

import dev.varve.fold.observation.StagedBatch;
import dev.varve.importworker.staging.BatchWriter;
import dev.varve.importworker.staging.Staging;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.intake.MovedRowValues;
import dev.varve.importworker.stream.intake.StreamWrite;
import dev.varve.importworker.stream.pipeline.PipelineFactory;
import dev.varve.importworker.stream.state.SourcePartition;
import dev.varve.importworker.stream.state.StateStore;
import dev.varve.importworker.stream.state.StreamTable;
import dev.varve.mapping.outcome.StagedOutput;
import dev.varve.model.error.Remedy;
import java.util.List;
import java.util.Map;

/**
 * Commits a stream's batches: each with its observations, its state and its offsets in one transaction.
 *
 * @param sequential see {@link PipelineFactory#isSequential}. Each batch of such an import raises its revision.
 */
public record StreamBatchWriter(Staging staging, StreamImport streamImport, boolean sequential) {
    /** Rolls back a batch whose stream has moved on or was halted. */
    private static final class Outdated extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    /**
     * Returns false, with nothing changed, if another worker came first or the stream was halted or changed meanwhile.
     *
     * @param revision the stream's revision when the batch was read
     * @param nextOffsets for each partition as it stood before the batch, the offset at which to read on
     * @param read how many events the batch counts
     */
    boolean commit(long revision, StreamWrite step, Map<SourcePartition, Long> nextOffsets, long read) {
        int importId = streamImport.id();
        String pause = step.failure() == null
                ? null
                : step.failure() + " Then "
                        + Remedy.RESUME.of(streamImport.entity().slug()) + ".";
        try {
            return staging.append(streamImport.entity(), batch -> {
                StateStore state = StateStore.stored(batch.transaction(), importId);
                long number = stage(batch, state, step.write().apply(state), read);
                // Last, since this locks rows that the watcher of the whole cluster needs.
                if (!StreamTable.of(state.handle(), importId).advance(revision, sequential, number, pause)
                        || !new SourcePartitionTable(state.handle()).advance(importId, nextOffsets)) {
                    throw new Outdated();
                }
                return true;
            });
        } catch (Outdated e) {
            return false;
        }
    }

    /** Returns the batch's number, or 0 if there is nothing to stage or to count. */
    private long stage(BatchWriter batch, StateStore state, StagedOutput output, long read) {
        if (read == 0 && output.isEmpty()) {
            return 0;
        }
        long job = streamImport.definition().streamJob();
        StagedOutput written = batch.write(job, output);
        MovedRowValues.stage(state, batch, streamImport.definition(), false);
        batch.finish(new BatchWriter.Summary(
                job,
                StagedBatch.Kind.EVENTS,
                false,
                read,
                written.rejects().size(),
                List.copyOf(output.warnings()),
                List.copyOf(output.stateWarnings())));
        return batch.number();
    }
}
