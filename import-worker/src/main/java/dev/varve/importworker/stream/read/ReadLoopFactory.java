package dev.varve.importworker.stream.read;

import dev.varve.importworker.model.CurrentModel;
import dev.varve.importworker.staging.StagingDatabase;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.kafka.SourceCluster;
import dev.varve.importworker.stream.pipeline.PipelineFactory;
import dev.varve.platform.failure.Failures;
import dev.varve.platform.job.CrashGuard;
import dev.varve.platform.job.JobWatcher;
import jakarta.inject.Singleton;
import java.util.concurrent.Semaphore;

/** Runs readings, and bounds the memory that they take together. */
@Singleton
class ReadLoopFactory {
    /** Without a permit an import goes on in small batches, so that none waits for another. */
    private final Semaphore largeBatches = new Semaphore(4);

    private final CurrentModel models;
    private final PipelineFactory pipelines;
    private final StreamStore store;
    private final StreamBatchWriter writer;
    private final JobWatcher watcher;
    private final StreamFailureStore failures;
    private final CrashGuard crashGuard;

    ReadLoopFactory(
            CurrentModel models,
            PipelineFactory pipelines,
            StreamStore store,
            StreamBatchWriter writer,
            StagingDatabase database,
            StreamFailureStore failures) {
        this.failures = failures;
        this.crashGuard = database.crashGuard();
        this.watcher = database.watcher();
        this.models = models;
        this.pipelines = pipelines;
        this.store = store;
        this.writer = writer;
    }

    boolean solitary(StreamImport streamImport) {
        return pipelines.isSequential(streamImport);
    }

    void stop(long job, Throwable failure) {
        failures.stop(job, "Its events can't be staged. " + Failures.explanation(failure, "import worker"));
    }

    /** A reading that meets a lock drops its batch, and begins anew from the stored offsets once the lock is gone. */
    void read(long job, int importId, SourceCluster cluster, StreamRunner reader) throws Exception {
        watcher.run(job, null, (unused, why) -> reader.waitsForLock(why), () -> {
            try (ReadLoop reading = new ReadLoop(
                    importId, cluster, reader, models, pipelines, store, writer, largeBatches, crashGuard)) {
                reading.run();
            }
            return true;
        });
    }
}
