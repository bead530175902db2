package dev.varve.importworker.stream.pipeline;

import dev.varve.importworker.staging.BatchWriter;
import dev.varve.importworker.staging.ErasedKeyTable;
import dev.varve.importworker.stream.intake.DirectIntake;
import dev.varve.importworker.stream.join.JoinErasureStore;
import dev.varve.importworker.stream.state.StateStore;
import org.jdbi.v3.core.Handle;

/** Erases a business key from all that an entity's streams remember. */
public final class StreamErasureStore {
    private StreamErasureStore() {}

    /** The key must be recorded as erased already, in the same transaction. */
    public static void erase(BatchWriter batch, String key) {
        Handle transaction = batch.transaction();
        long erasedAt = ErasedKeyTable.read(transaction, batch.entity().id()).until(key);
        batch.entity().imports().forEach(anImport -> {
            // The new revision keeps a batch that was made before the erasure from committing.
            String advance = "UPDATE stg.stream SET revision = revision + 1 WHERE import_id = ?";
            if (transaction.execute(advance, anImport.id()) > 0) {
                StateStore state = StateStore.stored(transaction, anImport.id());
                DirectIntake.erase(state, key);
                new JoinErasureStore(state).erase(key, erasedAt);
            }
        });
    }
}
