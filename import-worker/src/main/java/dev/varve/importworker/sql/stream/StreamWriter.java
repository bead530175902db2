package dev.varve.importworker.sql.stream;

import dev.varve.core.fold.Batch;
import dev.varve.core.model.Entity;
import dev.varve.core.model.Import;
import dev.varve.core.value.Values;
import dev.varve.importworker.sql.BatchWriter;
import dev.varve.importworker.sql.Rejects;
import dev.varve.importworker.sql.Staging;
import dev.varve.importworker.sql.StagingDatabase;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Stages a stream's batches, each in one transaction with its offsets. */
@Singleton
public class StreamWriter {
    private final StagingDatabase database;
    private final Staging staging;

    StreamWriter(StagingDatabase database, Staging staging) {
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
            Map<Lane, Long> offsets,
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

    public Recall recall(int importId) {
        return new Recall() {
            @Override
            public <T> T read(Function<Memory, T> reading) {
                return database.jdbi().withHandle(handle -> reading.apply(Memory.stored(handle, importId)));
            }
        };
    }

    /** False, with nothing changed, if another writer came first or the import was halted meanwhile. */
    public boolean commit(Entity entity, Import feed, Basis basis, Function<Memory, Output> work) {
        try {
            return staging.append(entity, batch -> {
                Handle transaction = batch.transaction();
                Memory memory = Memory.stored(transaction, feed.id());
                Output output = work.apply(memory);
                boolean staged = basis.read() > 0 || !output.isEmpty();
                if (staged) {
                    stage(batch, feed, memory, output, basis.read());
                }
                // Last, since the watcher of all imports waits for these rows.
                advance(transaction, feed.id(), basis, staged ? batch.number() : 0);
                return true;
            });
        } catch (Fenced e) {
            return false;
        }
    }

    private static void stage(BatchWriter batch, Import feed, Memory memory, Output output, long read) {
        batch.observe(output.observations());
        batch.truncate(output.truncations());
        new Heirs(memory).stage(batch, feed);
        Verdicts.withdraw(batch.transaction(), "stg.reject", "cls.rule_error", output.withdrawn());
        Rejects.add(batch, feed.streamJob(), output.rejects());
        Rejects.addRuleErrors(batch, feed.streamJob(), output.ruleErrors());
        batch.finish(new BatchWriter.Summary(
                feed.streamJob(),
                Batch.Kind.EVENTS,
                false,
                read,
                output.rejects().size(),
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
