package dev.varve.loadservice.transaction;

import dev.varve.model.Model;
import dev.varve.platform.database.Databases;
import dev.varve.platform.database.GrantStore;
import dev.varve.platform.job.CrashGuard;
import dev.varve.platform.job.JobWatcher;
import dev.varve.platform.job.StaleSessionReaper;
import dev.varve.platform.kafka.Bus;
import dev.varve.platform.outbox.Outbox;
import dev.varve.platform.outbox.OutboxRecord;
import dev.varve.protocol.message.PublishedModel;
import io.quarkus.agroal.DataSource;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jdbi.v3.core.Jdbi;

/** Opens the load service's transactions, and runs the threads that watch its jobs and send its outbox. */
@Singleton
public class LoadDatabase {
    private final Jdbi jdbi;
    private final Outbox outbox;
    private final StaleSessionReaper reaper;
    private final CrashGuard crashGuard;
    private final JobWatcher watcher;
    private final AtomicReference<Model> lastRead = new AtomicReference<>(Model.EMPTY);

    public LoadDatabase(@DataSource("load") javax.sql.DataSource source, Bus bus) {
        this.jdbi = Databases.open(source);
        this.reaper = new StaleSessionReaper(jdbi);
        this.crashGuard = new CrashGuard(jdbi, "cor", "load service");
        this.watcher = new JobWatcher(jdbi);
        this.outbox = new Outbox(jdbi, "cor", bus);
    }

    public <T> T inTransaction(Function<LoadTransaction, T> work) {
        return jdbi.inTransaction(handle -> work.apply(new LoadTransaction(handle, outbox, lastRead)));
    }

    public void useTransaction(Consumer<LoadTransaction> work) {
        jdbi.useTransaction(handle -> work.accept(new LoadTransaction(handle, outbox, lastRead)));
    }

    /** Runs the work under {@link JobWatcher#run}, which may roll it back and start it again, or cancel it. */
    public void inWatchedTransaction(long job, Semaphore permits, WaitReports waits, Consumer<LoadTransaction> work)
            throws Exception {
        watcher.run(job, permits, waits, Executors.callable(() -> useTransaction(work)));
    }

    /** The model version for which a record stands: see {@link OutboxRecord#fetch}. */
    public Optional<PublishedModel> publishedModel(OutboxRecord record) throws InterruptedException {
        return record.fetch(
                jdbi,
                PublishedModel.class,
                failure -> jdbi.useTransaction(handle -> outbox.add(handle, failure, failure.job(), null)));
    }

    public CrashGuard crashGuard() {
        return crashGuard;
    }

    void start(@Observes StartupEvent event) throws InterruptedException {
        reaper.start();
        watcher.start();
        GrantStore.atStart(jdbi, "cor");
        outbox.start();
    }

    void stop(@Observes ShutdownEvent event) {
        crashGuard.close();
        outbox.close();
        watcher.close();
        reaper.close();
    }
}
