package dev.varve.importworker.staging;

import dev.varve.platform.failure.FailureKind;
import dev.varve.platform.failure.Failures;
import io.quarkus.scheduler.Scheduled;
import jakarta.inject.Singleton;
import java.util.Map;
import org.jboss.logging.Logger;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;

/** Removes what staging needed only until its batch was loaded. */
@Singleton
class Janitor {
    private static final Logger LOG = Logger.getLogger(Janitor.class);

    private final StagingDatabase database;

    Janitor(StagingDatabase database) {
        this.database = database;
    }

    @Scheduled(
            every = "5s",
            delayed = "5s",
            concurrentExecution = Scheduled.ConcurrentExecution.SKIP,
            skipExecutionIf = Scheduled.ApplicationNotRunning.class)
    void run() {
        try {
            sweep();
        } catch (JdbiException e) {
            if (!FailureKind.isTransient(e)) {
                throw e;
            }
            LOG.warnf("staging is swept later: %s", Failures.summary(e));
        }
    }

    private void sweep() {
        database.jdbi().useTransaction(transaction -> {
            boolean myTurn = transaction.createQuery("""
                            SELECT has_table_privilege(to_regclass('cor.loaded_batches'), 'SELECT') IS TRUE
                               AND pg_try_advisory_xact_lock(hashtext('varve janitor'), 0)""").mapTo(boolean.class).one();
            if (myTurn) {
                transaction.execute("""
                        DELETE FROM stg.batch_part p USING cor.loaded_batches l
                        WHERE l.entity = p.entity AND p.batch <= l.loaded_batch;
                        DELETE FROM stg.batch b USING cor.loaded_batches l
                        WHERE l.entity = b.entity AND b.number <= l.loaded_batch AND b.kind = 'EVENTS'""");
                WithdrawnRejectStore.discardLoaded(transaction);
                removeDryRuns(transaction);
            }
        });
    }

    private static void removeDryRuns(Handle transaction) {
        transaction
                .createQuery("""
                        DELETE FROM stg.batch b USING cor.loaded_batches l
                        WHERE l.entity = b.entity AND b.number <= l.loaded_batch AND b.dry_run
                        RETURNING b.entity, b.number""")
                .map((row, context) -> Map.entry(row.getInt(1), row.getLong(2)))
                .list()
                .forEach(batch -> VoidBatch.removeContent(transaction, batch.getKey(), batch.getValue()));
    }
}
