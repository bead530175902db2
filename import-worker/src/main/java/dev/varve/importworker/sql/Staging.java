package dev.varve.importworker.sql;

import dev.varve.core.Refusal;
import dev.varve.core.fold.Batch;
import dev.varve.core.model.Entity;
import dev.varve.importworker.job.Job;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;

/** Opens the transactions that add batches to an entity's staging. */
@Singleton
public class Staging {
    private final StagingDatabase database;

    Staging(StagingDatabase database) {
        this.database = database;
    }

    /**
     * Runs {@code work} in one transaction, while no other batch of the entity is written. The work adds a batch
     * only if it calls {@link BatchWriter#finish}. It must not wait for another service.
     */
    public <T> T append(Entity entity, Function<BatchWriter, T> work) {
        return database.jdbi().withHandle(handle -> append(handle, entity, work));
    }

    /** Adds a batch for a job that reads no source. */
    public void correct(Job job, Batch.Kind kind, Consumer<BatchWriter> work) {
        append(job.entity(), batch -> {
            work.accept(batch);
            batch.finish(new BatchWriter.Summary(job.id(), kind, job.dryRun(), 0, 0, List.of()));
            return batch.number();
        });
    }

    /** Appends on a connection that holds temporary tables. */
    public <T> T append(Handle connection, Entity entity, Function<BatchWriter, T> work) {
        return connection.inTransaction(transaction -> {
            long last = transaction
                    .select("SELECT last_batch FROM stg.entity WHERE id = ? FOR NO KEY UPDATE", entity.id())
                    .mapTo(long.class)
                    .findOne()
                    .orElseThrow(() -> new Refusal("The entity " + entity.slug() + " was deleted."));
            BatchWriter batch = new BatchWriter(transaction, database.outbox(), entity, last + 1);
            if (last == 0) {
                // A dump that was taken during a fill may have its rows without their batch.
                transaction.execute("DELETE FROM " + batch.observations());
            }
            return work.apply(batch);
        });
    }
}
