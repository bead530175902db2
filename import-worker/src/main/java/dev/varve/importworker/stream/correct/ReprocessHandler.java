package dev.varve.importworker.stream.correct;

import dev.varve.importworker.job.RunningJob;
import dev.varve.importworker.job.TaskHandler;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.kafka.RangeReader;
import dev.varve.importworker.stream.kafka.RecordBatch;
import dev.varve.importworker.stream.kafka.RecordBatchSize;
import dev.varve.importworker.stream.kafka.SourceCluster;
import dev.varve.importworker.stream.kafka.SourceClusters;
import dev.varve.importworker.stream.kafka.TopicExtent;
import dev.varve.importworker.stream.pipeline.PipelineFactory;
import dev.varve.importworker.stream.pipeline.PipelineFactory.Purpose;
import dev.varve.importworker.stream.read.StreamStore;
import dev.varve.importworker.stream.state.SourcePartition;
import dev.varve.model.error.Refusal;
import dev.varve.model.value.Times;
import dev.varve.protocol.message.Task;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.jspecify.annotations.Nullable;

/** Carries out {@code varve reprocess}: sends the events that were read, and that Kafka still has, through today's model. */
@Singleton
record ReprocessHandler(
        SourceClusters clusters, StreamStore store, PipelineFactory pipelines, CorrectionRunner corrections)
        implements TaskHandler<Task.Reprocess> {
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final String LOST_MEANWHILE =
            "A topic lost events while it was read again, and nothing was changed. Reprocess again.";

    @Override
    public Class<Task.Reprocess> type() {
        return Task.Reprocess.class;
    }

    @Override
    public @Nullable String run(Task.Reprocess task, RunningJob job) throws InterruptedException {
        long since = task.since() == null ? Long.MIN_VALUE : Times.micros(task.since());
        return corrections.run(job, anImport -> true, (correction, imports) -> {
            long read = 0;
            for (StreamImport anImport : imports) {
                EventRemapper remapper = new EventRemapper(correction, pipelines, anImport, Purpose.REPROCESSING, job);
                read = reread(anImport, remapper, since, job, read);
                remapper.finish();
                if (task.since() == null) {
                    correction.resetTables(anImport);
                }
            }
            correction.commit(job.id(), job.dryRun(), read);
            return null;
        });
    }

    /** Returns how many events the job has read, with the {@code readBefore} of its earlier imports. */
    private long reread(StreamImport anImport, EventRemapper remapper, long since, RunningJob job, long readBefore)
            throws InterruptedException {
        long read = readBefore;
        try (SourceCluster cluster = clusters.connect(anImport.source());
                RangeReader reader =
                        new RangeReader(cluster, stillHeld(anImport, cluster), RecordBatchSize.LARGE, PATIENCE)) {
            double total = reader.remaining();
            while (reader.hasNext()) {
                job.progress("reading " + anImport.definition().name(), 1 - reader.remaining() / total, read);
                RecordBatch batch = reader.next();
                if (!batch.nextOffsets().isEmpty()) {
                    if (!cluster.stillHas(batch.nextOffsets().keySet())) {
                        throw new Refusal(LOST_MEANWHILE);
                    }
                    read += remapper.remap(batch.records(), since);
                }
            }
            if (reader.remaining() > 0) {
                throw new Refusal("The topics gave no records for " + PATIENCE.toSeconds()
                        + " seconds, and nothing was changed. Check their cluster, then reprocess again.");
            }
        } catch (OffsetOutOfRangeException e) {
            throw new Refusal(LOST_MEANWHILE);
        }
        return read;
    }

    /** For each partition, the range of offsets that the import has read and that Kafka still has. */
    private List<SourcePartition> stillHeld(StreamImport anImport, SourceCluster cluster) throws InterruptedException {
        List<SourcePartition> partitions = store.progress(anImport.id()).partitions();
        Map<String, TopicExtent> extents = cluster.extents(anImport.topics());
        return partitions.stream()
                .flatMap(partition ->
                        extents
                                .getOrDefault(partition.topic(), TopicExtent.MISSING)
                                .orRefuse()
                                .stillHeld(partition)
                                .stream())
                .toList();
    }
}
