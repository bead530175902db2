package dev.varve.importworker.stream.read;

import dev.varve.fold.observation.StagedBatch;
import dev.varve.importworker.staging.BatchWriter;
import dev.varve.importworker.staging.Staging;
import dev.varve.importworker.staging.StagingDatabase;
import dev.varve.importworker.stream.correct.StreamCorrection;
import dev.varve.importworker.stream.intake.MovedRowValues;
import dev.varve.importworker.stream.state.SourcePartition;
import dev.varve.importworker.stream.state.StateAccess;
import dev.varve.importworker.stream.state.StateStore;
import dev.varve.mapping.outcome.StagedOutput;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.value.Values;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Stages a stream's batches, each in one transaction with its offsets. */
@Singleton
public class StreamBatchWriter {
    private final StagingDatabase database;
    private final Staging staging;

    StreamBatchWriter(StagingDatabase database, Staging staging) {
        this.database = database;
        this.staging = staging;
    }

    /**
     * What a batch was made from. It commits only if all of that still holds.
     *
     * @param remembers whether the batch changes what others may have read to make theirs
     * @param offsets for each lane as it was read, where it goes on
     * @param pause why the import pauses after this batch
     * @param stop why it stops after this batch
     */
    public record Basis(
            long revision,
            boolean remembers,
            Map<SourcePartition, Long> offsets,
            long read,
            @Nullable String pause,
            @Nullable Stop stop) {}

    /** The next event doesn't fit that version of the model. The import goes on once there is a later one. */
    public record Stop(String reason, int modelVersion) {}

    private static final class Fenced extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Fenced() {
            super(null, null, false, false);
        }
    }

    public StateAccess recall(int importId) {
        return new StateAccess() {
            @Override
            public <T> T read(Function<StateStore, T> reading) {
                return database.jdbi().withHandle(handle -> reading.apply(StateStore.stored(handle, importId)));
            }
        };
    }

    /** False, with nothing changed, if another writer came first or the import was halted meanwhile. */
    public boolean commit(Entity entity, Import anImport, Basis basis, Function<StateStore, StagedOutput> work) {
        try {
            return staging.append(entity, batch -> {
                Handle transaction = batch.transaction();
                StateStore memory = StateStore.stored(transaction, anImport.id());
                StagedOutput output = work.apply(memory);
                boolean staged = basis.read() > 0 || !output.isEmpty();
                if (staged) {
                    stage(batch, anImport, memory, output, basis.read());
                }
                // Last, since the watcher of all imports waits for these rows.
                advance(transaction, anImport.id(), basis, staged ? batch.number() : 0);
                return true;
            });
        } catch (Fenced e) {
            return false;
        }
    }

    private static void stage(BatchWriter batch, Import anImport, StateStore memory, StagedOutput output, long read) {
        StagedOutput written = batch.write(anImport.streamJob(), output);
        MovedRowValues.stage(memory, batch, anImport);
        batch.finish(new BatchWriter.Summary(
                anImport.streamJob(),
                StagedBatch.Kind.EVENTS,
                false,
                read,
                written.rejects().size(),
                List.copyOf(output.warnings()),
                List.copyOf(output.stateWarnings())));
    }

    private static void advance(Handle transaction, int importId, Basis basis, long batch) {
        expectOne(transaction
                .createUpdate("""
                        UPDATE stg.stream
                        SET revision = revision + :remembers::int, last_batch = greatest(last_batch, :batch),
                            halt = CASE WHEN :pause::text IS NOT NULL THEN 'paused' END, halt_detail = :pause
                        WHERE import_id = :import AND revision = :revision AND halt IS NULL
                          AND pg_try_advisory_xact_lock_shared(%s, import_id)""".formatted(StreamCorrection.LOCK))
                .bind("import", importId)
                .bind("batch", batch)
                .bind("remembers", basis.remembers())
                .bind("revision", basis.revision())
                .bind("pause", basis.pause())
                .execute());
        Stop stop = basis.stop();
        if (stop != null) {
            transaction.execute(
                    "UPDATE stg.stream SET stop_reason = ?, stopped_version = ?, stopped_by_failure = false WHERE import_id = ? AND stopped_version <= ?",
                    Values.storable(stop.reason()),
                    stop.modelVersion(),
                    importId,
                    stop.modelVersion());
        }
        basis.offsets().forEach((lane, next) -> expectOne(transaction.execute("""
                        UPDATE stg.lane SET next_offset = ?
                        WHERE id = ? AND next_offset = ? AND NOT retired AND NOT diverged""", next, lane.id(), lane.next())));
        transaction.createUpdate("""
                        UPDATE stg.lane SET joined_offset = next_offset
                        WHERE import_id = :import AND joined_offset <> next_offset
                          AND NOT EXISTS (SELECT FROM stg.changed_row WHERE import_id = :import)""").bind("import", importId).execute();
    }

    private static void expectOne(int rows) {
        if (rows != 1) {
            throw new Fenced();
        }
    }
}
