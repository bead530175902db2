package dev.varve.importworker.stream;

import dev.varve.importworker.model.CurrentModel;
import dev.varve.importworker.staging.StagingDatabase;
import dev.varve.importworker.stream.intake.StreamImport;
import dev.varve.importworker.stream.state.StreamFailures;
import dev.varve.importworker.stream.state.StreamStore;
import dev.varve.importworker.stream.state.StreamWriter;
import dev.varve.platform.sql.CrashGuard;
import dev.varve.platform.sql.JobWatcher;
import dev.varve.platform.work.Retry;
import jakarta.inject.Singleton;
import java.util.concurrent.Semaphore;

/** Runs readings, and bounds the memory that they take together. */
@Singleton
class Readings {
    /** Without a permit an import goes on in small batches, so that none waits for another. */
    private final Semaphore largeBatches = new Semaphore(4);

    private final CurrentModel models;
    private final Pipelines pipelines;
    private final StreamStore store;
    private final StreamWriter writer;
    private final JobWatcher watcher;
    private final StreamFailures failures;
    private final CrashGuard crashGuard;

    Readings(
            CurrentModel models,
            Pipelines pipelines,
            StreamStore store,
            StreamWriter writer,
            StagingDatabase database,
            StreamFailures failures) {
        this.failures = failures;
        this.crashGuard = database.crashGuard();
        this.watcher = database.watcher();
        this.models = models;
        this.pipelines = pipelines;
        this.store = store;
        this.writer = writer;
    }

    boolean solitary(StreamImport streamImport) {
        return pipelines.solitary(streamImport);
    }

    void stop(long job, Throwable failure) {
        failures.stop(job, "Its events can't be staged. " + Retry.explanation(failure, "import worker"));
    }

    /** A reading that meets a lock drops its batch, and begins anew from the stored offsets once the lock is gone. */
    void read(long job, int importId, Cluster cluster, Reader reader) throws Exception {
        watcher.run(job, null, (unused, why) -> reader.waitsForLock(why), () -> {
            try (Reading reading = new Reading(
                    importId, cluster, reader, models, pipelines, store, writer, largeBatches, crashGuard)) {
                reading.run();
            }
            return true;
        });
    }
}
