package dev.varve.importworker.stream.correct;

import dev.varve.importworker.job.RunningJob;
import dev.varve.importworker.job.TaskHandler;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.kafka.PartitionCursor;
import dev.varve.importworker.stream.kafka.SourceCluster;
import dev.varve.importworker.stream.kafka.TopicExtent;
import dev.varve.importworker.stream.pipeline.EventAdmission;
import dev.varve.importworker.stream.pipeline.PipelineFactory;
import dev.varve.importworker.stream.read.StreamStore;
import dev.varve.importworker.stream.read.StreamSupervisor;
import dev.varve.importworker.stream.state.SourcePartition;
import dev.varve.model.error.Refusal;
import dev.varve.model.value.Times;
import dev.varve.protocol.message.Task;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.jspecify.annotations.Nullable;

/** Reads an entity's topics again, from as far as they reach up to the stored offsets, through today's model. */
@Singleton
class ReprocessHandler implements TaskHandler<Task.Reprocess> {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final StreamSupervisor streams;
    private final StreamStore store;
    private final PipelineFactory pipelines;
    private final CorrectionRunner attempts;

    ReprocessHandler(
            StreamSupervisor streams, StreamStore store, PipelineFactory pipelines, CorrectionRunner attempts) {
        this.streams = streams;
        this.store = store;
        this.pipelines = pipelines;
        this.attempts = attempts;
    }

    @Override
    public Class<Task.Reprocess> type() {
        return Task.Reprocess.class;
    }

    @Override
    public @Nullable String run(Task.Reprocess task, RunningJob job) throws InterruptedException {
        long since = task.since() == null ? Long.MIN_VALUE : Times.micros(task.since());
        return attempts.run(job, streamImport -> true, (correction, streamImports) -> {
            long read = 0;
            for (StreamImport streamImport : streamImports) {
                EventRemapper redo = new EventRemapper(correction, pipelines.forReprocessing(streamImport), job);
                try (SourceCluster cluster = streams.connect(streamImport);
                        PartitionCursor cursor = new PartitionCursor(cluster)) {
                    read = reread(redo, cluster, cursor, reach(streamImport, cluster), since, read);
                } catch (OffsetOutOfRangeException e) {
                    throw changed();
                }
                redo.settle();
                if (task.since() == null) {
                    correction.settleTables(
                            streamImport.id(), new EventAdmission(streamImport, correction.recall(streamImport.id())));
                }
            }
            correction.commit(job.id(), job.dryRun(), read);
            return null;
        });
    }

    /** Lanes from the first offset that their topics still hold to the first that the import has not read. */
    private List<SourcePartition> reach(StreamImport streamImport, SourceCluster cluster) throws InterruptedException {
        List<SourcePartition> lanes = store.progress(streamImport.id()).lanes();
        Map<String, TopicExtent> extents = cluster.extents(Set.copyOf(streamImport.topics()));
        List<SourcePartition> reach = new ArrayList<>();
        for (SourcePartition lane : lanes) {
            TopicExtent extent = extents.getOrDefault(lane.topic(), TopicExtent.MISSING);
            if (extent.problem() != null) {
                throw new Refusal(extent.problem());
            }
            extent.partitions().stream()
                    .filter(partition -> partition.number() == lane.partition()
                            && extent.id().equals(lane.topicId()))
                    .forEach(partition ->
                            reach.add(lane.at(partition.start()).endingAt(Math.min(lane.next(), partition.end()))));
        }
        return reach;
    }

    private static long reread(
            EventRemapper redo,
            SourceCluster cluster,
            PartitionCursor cursor,
            List<SourcePartition> reach,
            long since,
            long readBefore)
            throws InterruptedException {
        long read = readBefore;
        double total = left(reach);
        List<SourcePartition> lanes = reach;
        long lastMove = System.nanoTime();
        while (left(lanes) > 0) {
            redo.job()
                    .progress(
                            "reading "
                                    + redo.pipeline()
                                            .streamImport()
                                            .definition()
                                            .name(),
                            1 - left(lanes) / total,
                            read);
            cursor.moveTo(
                    lanes.stream().filter(lane -> lane.next() < lane.end()).toList());
            PartitionCursor.Pull pull = cursor.pull(PartitionCursor.Size.LARGE);
            if (!pull.offsets().isEmpty()) {
                if (!cluster.stillHas(pull.offsets().keySet())) {
                    throw changed();
                }
                read += redo.take(
                        pull.deliveries().stream()
                                .filter(delivery ->
                                        delivery.offset() < delivery.partition().end())
                                .toList(),
                        since);
                lanes = lanes.stream()
                        .map(lane -> lane.at(pull.offsets().getOrDefault(lane, lane.next())))
                        .toList();
                lastMove = System.nanoTime();
            } else if (System.nanoTime() - lastMove > PATIENCE.toNanos()) {
                throw new Refusal("The topics gave no records for " + PATIENCE.toSeconds()
                        + " seconds, and nothing was changed. Check their cluster, then reprocess again.");
            }
        }
        return read;
    }

    private static long left(List<SourcePartition> lanes) {
        return lanes.stream()
                .mapToLong(lane -> Math.max(0, lane.end() - lane.next()))
                .sum();
    }

    private static Refusal changed() {
        return new Refusal("A topic lost events while it was read again, and nothing was changed. Reprocess again.");
    }
}
