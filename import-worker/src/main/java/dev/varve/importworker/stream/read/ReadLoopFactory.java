package dev.varve.importworker.stream.read;

import dev.varve.importworker.model.CurrentModel;
import dev.varve.importworker.staging.StagingDatabase;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.kafka.RecordBatchSize;
import dev.varve.importworker.stream.kafka.SourceCluster;
import dev.varve.importworker.stream.pipeline.PipelineFactory;
import jakarta.inject.Singleton;
import java.util.concurrent.Semaphore;

/** Makes and runs the {@link ReadLoop}s of all streams, and bounds the memory that they take together. */
@Singleton
class ReadLoopFactory {
    private final ReadLoop.BatchSizes sizes =
            new ReadLoop.BatchSizes(RecordBatchSize.SMALL, RecordBatchSize.LARGE, new Semaphore(4));
    private final CurrentModel models;
    private final PipelineFactory pipelines;
    private final StreamStore store;
    private final StreamBatchWriter writer;
    private final StagingDatabase database;

    ReadLoopFactory(
            CurrentModel models,
            PipelineFactory pipelines,
            StreamStore store,
            StreamBatchWriter writer,
            StagingDatabase database) {
        this.models = models;
        this.pipelines = pipelines;
        this.store = store;
        this.writer = writer;
        this.database = database;
    }

    boolean isSequential(StreamImport streamImport) {
        return pipelines.isSequential(streamImport);
    }

    /** A loop that meets a lock drops its batch. Once the lock is gone, a new loop begins at the stored offsets. */
    void run(long job, int importId, SourceCluster cluster, StreamRunner runner) throws Exception {
        database.watcher().run(job, null, (unused, why) -> runner.waitsForLock(why), () -> {
            try (ReadLoop loop = new ReadLoop(
                    importId, cluster, runner, models, pipelines, store, writer, database.crashGuard(), sizes)) {
                loop.run();
            }
            return true;
        });
    }
}
