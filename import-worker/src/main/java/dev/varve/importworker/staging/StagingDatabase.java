package dev.varve.importworker.staging;

import dev.varve.platform.database.Databases;
import dev.varve.platform.database.GrantStore;
import dev.varve.platform.job.CrashGuard;
import dev.varve.platform.job.JobWatcher;
import dev.varve.platform.job.StaleSessionReaper;
import dev.varve.platform.kafka.Bus;
import dev.varve.platform.outbox.Outbox;
import io.quarkus.agroal.DataSource;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/** The import worker's connection pool, with what runs on it for as long as the service does, such as its outbox. */
@Singleton
public class StagingDatabase {
    private final Jdbi jdbi;
    private final Outbox outbox;
    private final StaleSessionReaper sessionReaper;
    private final CrashGuard crashGuard;
    private final JobWatcher watcher;

    public StagingDatabase(@DataSource("staging") javax.sql.DataSource source, Bus bus) {
        this.jdbi = Databases.open(source);
        this.sessionReaper = new StaleSessionReaper(jdbi);
        this.crashGuard = new CrashGuard(jdbi, "stg", "import worker");
        this.watcher = new JobWatcher(jdbi);
        this.outbox = new Outbox(jdbi, "stg", bus);
    }

    public Jdbi jdbi() {
        return jdbi;
    }

    public CrashGuard crashGuard() {
        return crashGuard;
    }

    /**
     * Runs the work in a transaction that commits only if staging still follows that model version. The check comes
     * last, since from then until the commit the next version has to wait, and every job with it.
     */
    public void unlessOutdated(int modelVersion, Consumer<Handle> work) {
        jdbi.useTransaction(transaction -> {
            work.accept(transaction);
            if (new StagedEntityTable(transaction).holdModelVersion() != modelVersion) {
                transaction.rollback();
            }
        });
    }

    public Outbox outbox() {
        return outbox;
    }

    public JobWatcher watcher() {
        return watcher;
    }

    void start(@Observes StartupEvent event) throws InterruptedException {
        sessionReaper.start();
        watcher.start();
        GrantStore.atStart(jdbi, "stg", "cls");
        outbox.start();
    }

    void stop(@Observes ShutdownEvent event) {
        crashGuard.close();
        outbox.close();
        watcher.close();
        sessionReaper.close();
    }
}
