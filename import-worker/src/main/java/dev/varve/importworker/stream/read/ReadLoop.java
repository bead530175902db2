package dev.varve.importworker.stream.read;

import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.intake.IntakeLimits;
import dev.varve.importworker.stream.kafka.PartitionCursor;
import dev.varve.importworker.stream.kafka.RecordBatch;
import dev.varve.importworker.stream.kafka.RecordBatchSize;
import dev.varve.importworker.stream.kafka.SourceCluster;
import dev.varve.importworker.stream.pipeline.PipelineFactory;
import dev.varve.importworker.stream.pipeline.PipelineFactory.Purpose;
import dev.varve.importworker.stream.state.SourcePartition;
import dev.varve.importworker.stream.state.StateAccess;
import dev.varve.model.Model;
import dev.varve.platform.job.CrashGuard;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Semaphore;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.jspecify.annotations.Nullable;

/**
 * Reads and stages one stream's batches, until its topics have been quiet for a while or it can't go on. Each round
 * starts from the stored offsets, so a batch that could not commit is simply read again.
 */
final class ReadLoop implements AutoCloseable {
    private static final Duration LINGER = Duration.ofSeconds(5);

    /**
     * Bounds the memory that all streams take together. A large batch takes a permit. Without one, a stream goes on in
     * small batches, so that none waits for another.
     */
    private static final Semaphore LARGE_BATCHES = new Semaphore(4);

    private final int importId;
    private final SourceCluster cluster;
    private final StreamRunner runner;
    private final StreamServices services;
    private final CrashGuard crashGuard;
    private final PartitionCursor cursor;

    /**
     * By partition id, how far to read before settling. A join first reads the backlogs of all its sides, since a row
     * that is joined before its partner is read would only have to be revised.
     */
    private final Map<Integer, Long> backlogEnds = new HashMap<>();

    /** For the model of {@link #modelVersion}; null if that model lacks the import or has moved it to another cluster. */
    private @Nullable BatchStager stager;

    private int modelVersion;
    private long lastBatchAt = System.nanoTime();

    ReadLoop(int importId, SourceCluster cluster, StreamRunner runner, StreamServices services) {
        this.importId = importId;
        this.cluster = cluster;
        this.runner = runner;
        this.services = services;
        this.crashGuard = services.database().crashGuard();
        this.cursor = new PartitionCursor(cluster);
    }

    void run() throws InterruptedException {
        boolean goesOn = true;
        while (goesOn && System.nanoTime() - lastBatchAt < LINGER.toNanos()) {
            goesOn = round();
        }
    }

    @Override
    public void close() {
        cursor.close();
    }

    /** Does the next piece of work. This method, like those that it calls, returns whether the loop is to go on. */
    private boolean round() throws InterruptedException {
        Set<Integer> assigned = runner.partitionIds();
        StreamProgress progress = services.store().progress(List.of(importId)).get(importId);
        if (progress == null || progress.halted()) {
            return false;
        }
        List<SourcePartition> partitions = progress.partitions().stream()
                .filter(partition -> assigned.contains(partition.id()))
                .toList();
        if (partitions.stream().anyMatch(SourcePartition::diverged)) {
            return false;
        }
        if (stager != null && stager.pendingStop() != null) {
            return approachStop(progress, partitions);
        }
        if (!progress.unsettled()) {
            backlogEnds.clear();
        }
        partitions.forEach(partition -> backlogEnds.putIfAbsent(partition.id(), partition.end()));
        boolean backlogIsRead = partitions.stream()
                .allMatch(partition -> partition.next() >= backlogEnds.getOrDefault(partition.id(), 0L));
        if (progress.unsettled() && backlogIsRead) {
            return settle(progress);
        }
        return !partitions.isEmpty() && read(progress, partitions);
    }

    /** Reads the other partitions up to the stop's time, then settles, and then stops the stream. */
    private boolean approachStop(StreamProgress progress, List<SourcePartition> partitions)
            throws InterruptedException {
        BatchStager current = currentStager();
        if (current == null) {
            return false;
        }
        PendingStop stop = current.pendingStop();
        if (stop == null) {
            return true; // there is a new model, which the event may fit
        }
        List<SourcePartition> unfinished = stop.unfinished(partitions);
        if (!unfinished.isEmpty()) {
            return read(progress, unfinished);
        }
        if (progress.unsettled()) {
            return settle(progress);
        }
        current.stop(progress, stop, modelVersion);
        return batchStaged();
    }

    private boolean read(StreamProgress progress, List<SourcePartition> partitions) throws InterruptedException {
        boolean large = LARGE_BATCHES.tryAcquire();
        try {
            RecordBatch batch = cursor.read(partitions, large ? RecordBatchSize.LARGE : RecordBatchSize.SMALL);
            Set<SourcePartition> moved = batch.nextOffsets().keySet();
            if (moved.isEmpty()) {
                return true;
            }
            // Asked for after the poll, so that an event which follows an apply meets the applied model.
            BatchStager current = currentStager();
            if (current == null || !current.readsAll(moved) || !cluster.stillHas(moved)) {
                return false;
            }
            // The name stays the same until a batch is staged, so that crashes in this batch add up.
            long offsets = partitions.stream().mapToLong(SourcePartition::next).sum();
            return crashGuard.run("import " + importId + ", offsets " + offsets, () -> {
                current.stage(progress, batch);
                return batchStaged();
            });
        } catch (LogTruncationException e) {
            // The partition may have grown past its old end again, so offsets alone would not show the loss.
            services.store()
                    .withPartitions(table -> partitions.stream()
                            .filter(partition -> e.partitions().contains(partition.topicPartition()))
                            .forEach(table::setDiverged));
            return false;
        } finally {
            if (large) {
                LARGE_BATCHES.release();
            }
        }
    }

    private boolean settle(StreamProgress progress) throws InterruptedException {
        BatchStager current = currentStager();
        return current != null
                && crashGuard.run(
                        "import " + importId + ", revision " + progress.revision(),
                        () -> current.settle(progress) && batchStaged());
    }

    private boolean batchStaged() {
        runner.batchStaged();
        lastBatchAt = System.nanoTime();
        return true;
    }

    private @Nullable BatchStager currentStager() throws InterruptedException {
        Model model = services.models().latest();
        if (model.version() != modelVersion) {
            modelVersion = model.version();
            stager = StreamImport.all(model).stream()
                    .filter(anImport -> anImport.id() == importId && cluster.serves(anImport.source()))
                    .findFirst()
                    .map(this::newStager)
                    .orElse(null);
            if (stager != null) {
                stager.learnUntrackedTables();
            }
        }
        return stager;
    }

    private BatchStager newStager(StreamImport anImport) {
        PipelineFactory pipelines = services.pipelines();
        StateAccess state = StateAccess.stored(services.database().jdbi(), importId);
        Runnable unanswered = () -> runner.waitsFor("waiting for the expression worker");
        return new BatchStager(
                pipelines.of(anImport, Purpose.NEW_EVENTS, state, unanswered, IntakeLimits.DEFAULT),
                cluster,
                new StreamBatchWriter(services.staging(), anImport, pipelines.isSequential(anImport)));
    }
}
