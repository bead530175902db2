package dev.varve.importworker.stream.correct;

import dev.varve.fold.observation.StagedBatch;
import dev.varve.importworker.staging.BatchWriter;
import dev.varve.importworker.staging.RejectStore;
import dev.varve.importworker.staging.Staging;
import dev.varve.model.Entity;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;

/** Has a {@link StreamCorrection} loaded as a dry run, before it replaces rejects and what its imports remember. */
final class CorrectionRehearsal {
    private CorrectionRehearsal() {}

    /** Afterwards the correction's tables are ready for its real batch, without the rejects that were refused again. */
    static void run(Handle connection, Staging staging, Entity entity, long job, Consumer<BatchWriter> stage)
            throws InterruptedException {
        long number = staging.rehearse(connection, entity, job, StagedBatch.Kind.CORRECTION, batch -> {
            // Staging an heir marks it as staged, and the real batch must stage it too.
            connection.execute("CREATE TEMP TABLE heir_before AS TABLE pg_temp.heir");
            stage.accept(batch);
            connection.execute("""
                    DELETE FROM pg_temp.heir;
                    INSERT INTO pg_temp.heir TABLE pg_temp.heir_before;
                    DROP TABLE pg_temp.revision""");
        });
        connection.execute("""
                CREATE TEMP TABLE refused AS SELECT * FROM stg.reject WHERE entity = %d AND refused_in = %d;
                DELETE FROM pg_temp.observation WHERE (key, lane, "offset") IN (SELECT key, lane, "offset" FROM refused);
                DELETE FROM pg_temp.heir WHERE (key, lane, "offset") IN (SELECT key, lane, "offset" FROM refused);
                DELETE FROM pg_temp.released WHERE (lane, "offset") IN (SELECT lane, "offset" FROM refused);
                UPDATE pg_temp.joined_row j SET place = r.position FROM refused r
                WHERE (j.key, j.lane, j."offset") = (r.key, r.lane, r."offset");
                INSERT INTO pg_temp.withdrawn SELECT lane, position FROM refused;
                INSERT INTO pg_temp.reject (%3$s) SELECT %3$s FROM refused ORDER BY id""".formatted(entity.id(), number, RejectStore.COLUMNS));
    }
}
