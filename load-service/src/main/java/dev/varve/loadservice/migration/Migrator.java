package dev.varve.loadservice.migration;

import dev.varve.fold.refold.RefoldLimits;
import dev.varve.loadservice.transaction.AppliedModelTable;
import dev.varve.loadservice.transaction.LoadDatabase;
import dev.varve.loadservice.transaction.LoadTransaction;
import dev.varve.loadservice.transaction.WaitReports;
import dev.varve.model.Model;
import dev.varve.model.error.Refusal;
import dev.varve.platform.failure.Failures;
import dev.varve.platform.failure.Retry;
import dev.varve.platform.job.JobEndStore;
import dev.varve.platform.kafka.Bus;
import dev.varve.protocol.message.JobReport;
import dev.varve.protocol.message.JobState;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jboss.logging.Logger;

/**
 * Runs each proposed model version's {@link TableMigration} in one transaction, and reports how it ended. Only the
 * changed entities and their relatives are locked, so all others go on loading.
 */
@Singleton
public class Migrator {
    private static final Logger LOG = Logger.getLogger(Migrator.class);

    private final LoadDatabase database;
    private final WaitReports waits;
    private final RefoldLimits limits;

    /** A migration that waits for a lock gives this permit up if a later one asks for it. See {@link JobWatcher}. */
    private final Semaphore running = new Semaphore(1);

    @Inject
    Migrator(LoadDatabase database, Bus bus) {
        this(database, bus, RefoldLimits.DEFAULT);
    }

    public Migrator(LoadDatabase database, Bus bus, RefoldLimits limits) {
        this.database = database;
        this.waits = new WaitReports(bus, "migrating");
        this.limits = limits;
    }

    /**
     * Does nothing for a version that was attempted before or is no longer proposed.
     *
     * @param onRetry is told the cause of each failure after which the migration is tried again
     */
    public void migrate(Model next, long job, Consumer<String> onRetry) throws InterruptedException {
        String what = "migrating to model version " + next.version();
        Function<LoadTransaction, JobReport> migration = transaction ->
                database.crashGuard().run("job " + job, () -> new TableMigration(transaction, next, job, limits).run());
        try {
            Retry.whileTransient(what, () -> attempt(next, job, migration), onRetry);
        } catch (RuntimeException e) {
            if (!(e instanceof Refusal)) {
                LOG.errorf(e, "the migration to model version %d failed", next.version());
            }
            String why = "The tables were left as they were. " + Failures.explanation(e, "load service");
            Retry.untilDone(
                    what, () -> attempt(next, job, transaction -> JobReport.of(job, JobState.FAILED, why)), onRetry);
        }
    }

    /** Commits the work with its report, unless the job is cancelled or overtaken first. */
    private void attempt(Model next, long job, Function<LoadTransaction, JobReport> work) throws Exception {
        try {
            database.inWatchedTransaction(job, running, waits, transaction -> {
                AppliedModelTable applied = transaction.appliedModel();
                if (applied.isProposed(next.version()) && applied.claimMigration(next.version())) {
                    transaction.outbox().add(transaction.handle(), work.apply(transaction), job, null);
                    JobEndStore.claim(transaction.handle(), job);
                    if (!applied.isProposed(next.version())) {
                        throw new CancellationException();
                    }
                }
            });
        } catch (CancellationException e) {
            LOG.infof(
                    "the migration to model version %d was stopped, since it is cancelled or overtaken",
                    next.version());
        }
    }
}
