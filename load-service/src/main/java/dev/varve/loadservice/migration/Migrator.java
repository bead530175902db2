package dev.varve.loadservice.migration;

import dev.varve.fold.version.SurrogateKeys.Occasion;
import dev.varve.loadservice.load.EntityLoad;
import dev.varve.loadservice.load.Findings;
import dev.varve.loadservice.load.Lineage;
import dev.varve.loadservice.table.SchemaStore;
import dev.varve.loadservice.transaction.LoadDatabase;
import dev.varve.loadservice.transaction.LoadTransaction;
import dev.varve.loadservice.transaction.WaitReports;
import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.model.error.Refusal;
import dev.varve.platform.failure.Failures;
import dev.varve.platform.failure.Retry;
import dev.varve.platform.kafka.Bus;
import dev.varve.platform.table.EntityTable;
import dev.varve.platform.table.Migration;
import dev.varve.protocol.message.JobReport;
import dev.varve.protocol.message.JobState;
import dev.varve.protocol.message.KeyChanges;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jboss.logging.Logger;

/**
 * Brings the entity tables to a new model version in one transaction, or leaves them as they were. It locks what loads
 * of the changed entities would, so all other entities go on loading.
 */
@Singleton
public class Migrator {
    private static final Logger LOG = Logger.getLogger(Migrator.class);

    private final LoadDatabase database;
    private final WaitReports waits;

    /** A blocked migration steps aside for one that overtakes it, and for those who wait for its locks. */
    private final Semaphore running = new Semaphore(1);

    Migrator(LoadDatabase database, Bus bus) {
        this.waits = new WaitReports(bus, "migrating");
        this.database = database;
    }

    /**
     * Reports how it ended, once: a version that comes again is passed over. {@code onRetry} learns the cause of each
     * failure after which it is tried again.
     */
    public void migrate(Model next, long job, Consumer<String> onRetry) throws InterruptedException {
        String what = "migrating to model version " + next.version();
        try {
            Retry.whileTransient(
                    what,
                    () -> attempt(
                            next,
                            job,
                            transaction ->
                                    database.crashGuard().run("job " + job, () -> migrate(transaction, next, job))),
                    onRetry);
        } catch (RuntimeException e) {
            if (!(e instanceof Refusal)) {
                LOG.errorf(e, "the migration to model version %d failed", next.version());
            }
            String why = "The tables were left as they were. " + Failures.explanation(e, "load service");
            Retry.untilDone(
                    what, () -> attempt(next, job, transaction -> JobReport.of(job, JobState.FAILED, why)), onRetry);
        }
    }

    private void attempt(Model next, long job, Function<LoadTransaction, JobReport> work) throws Exception {
        try {
            database.watcher()
                    .run(
                            job,
                            running,
                            waits,
                            () -> database.inTransaction(transaction -> {
                                boolean first = transaction.isProposed(next.version())
                                        && transaction.claimMigration(next.version());
                                if (first) {
                                    transaction.send(work.apply(transaction));
                                    transaction.claimEnd(job);
                                    if (!transaction.isProposed(next.version())) {
                                        throw new CancellationException();
                                    }
                                }
                                return first;
                            }));
        } catch (CancellationException e) {
            LOG.infof(
                    "the migration to model version %d was stopped, since it is cancelled or overtaken",
                    next.version());
        }
    }

    private static KeyChanges accountForDroppedVersions(LoadTransaction transaction, Model current, Model next) {
        Map<String, List<Long>> removed = new TreeMap<>();
        for (Entity entity : current.entities()) {
            if (entity.historized()
                    && next.entity(entity.id())
                            .filter(later -> !later.historized())
                            .isPresent()) {
                DroppedVersionStore dropped = transaction.droppedVersions(new EntityTable(entity, current.settings()));
                List<Long> surrogateKeys = dropped.surrogateKeys();
                if (!surrogateKeys.isEmpty()) {
                    removed.put(entity.slug(), surrogateKeys);
                    dropped.markRemainingRows();
                }
            }
        }
        return new KeyChanges(0, 0, 0, removed);
    }

    private static JobReport migrate(LoadTransaction transaction, Model next, long job) {
        Model current = transaction.model();
        Migration migration = new Migration(current, next);
        transaction.lock(Lineage.locks(next, migration.changedEntities()));
        KeyChanges keys = accountForDroppedVersions(transaction, current, next);
        SchemaStore schema = transaction.schema();
        schema.change(migration.beforeFold());
        transaction.saveModel(next);
        long written = 0;
        for (Entity entity : Lineage.parentsFirst(next)) {
            if (migration.refolds(entity) || transaction.repairs().holds(entity)) {
                Findings findings = new Findings(entity, job);
                EntityLoad load = new EntityLoad(
                        transaction,
                        next,
                        entity,
                        transaction.loadedStaging(entity.id()),
                        findings,
                        Occasion.NEW_MODEL);
                if (migration.refolds(entity)) {
                    load.foldAll();
                }
                load.finish();
                written += findings.written();
                keys = keys.plus(findings.keyChanges());
            }
        }
        schema.change(migration.afterFold());
        String detail = "model version " + next.version() + (written == 0 ? "" : "; " + written + " rows written");
        return new JobReport(job, JobState.SUCCEEDED, detail, null, null, keys);
    }
}
