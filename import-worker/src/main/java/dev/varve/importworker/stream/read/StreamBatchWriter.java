package dev.varve.importworker.stream.read;

import dev.varve.fold.observation.StagedBatch;
import dev.varve.importworker.staging.BatchWriter;
import dev.varve.importworker.staging.Staging;
import dev.varve.importworker.staging.StagingDatabase;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.intake.MovedRowValues;
import dev.varve.importworker.stream.state.StateAccess;
import dev.varve.importworker.stream.state.StateStore;
import dev.varve.mapping.outcome.StagedOutput;
import dev.varve.model.Import;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.function.Function;

/** Commits a stream's batch: its observations, its state and its offsets, in one transaction. */
@Singleton
class StreamBatchWriter {
    private final StagingDatabase database;
    private final Staging staging;

    /** Rolls back a batch whose stream has moved on or was halted. */
    private static final class Outdated extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    StreamBatchWriter(StagingDatabase database, Staging staging) {
        this.database = database;
        this.staging = staging;
    }

    /** Reads the import's stored state, outside the batch's transaction. */
    StateAccess state(int importId) {
        return new StateAccess() {
            @Override
            public <T> T read(Function<StateStore, T> reading) {
                return database.jdbi().withHandle(handle -> reading.apply(StateStore.stored(handle, importId)));
            }
        };
    }

    /**
     * Returns false, with nothing changed, if another worker came first or the stream was halted or changed meanwhile.
     *
     * @param read how many events the batch counts
     * @param write changes the import's state within the transaction, and returns what to stage
     */
    boolean commit(
            StreamImport streamImport, StreamAdvance advance, long read, Function<StateStore, StagedOutput> write) {
        try {
            return staging.append(streamImport.entity(), batch -> {
                StateStore state = StateStore.stored(batch.transaction(), streamImport.id());
                StagedOutput output = write.apply(state);
                boolean addsBatch = read > 0 || !output.isEmpty();
                if (addsBatch) {
                    stage(batch, streamImport.definition(), state, output, read);
                }
                // Last, since this locks rows that the watcher of the whole cluster needs.
                if (!StreamStore.advance(
                        batch.transaction(), streamImport.id(), advance, addsBatch ? batch.number() : 0)) {
                    throw new Outdated();
                }
                return true;
            });
        } catch (Outdated e) {
            return false;
        }
    }

    private static void stage(BatchWriter batch, Import anImport, StateStore state, StagedOutput output, long read) {
        StagedOutput written = batch.write(anImport.streamJob(), output);
        MovedRowValues.stage(state, batch, anImport);
        batch.finish(new BatchWriter.Summary(
                anImport.streamJob(),
                StagedBatch.Kind.EVENTS,
                false,
                read,
                written.rejects().size(),
                List.copyOf(output.warnings()),
                List.copyOf(output.stateWarnings())));
    }
}
