package dev.varve.importworker.stream;

import dev.varve.core.Refusal;
import dev.varve.core.message.Task;
import dev.varve.core.value.Times;
import dev.varve.importworker.intake.Feed;
import dev.varve.importworker.intake.Screening;
import dev.varve.importworker.job.Job;
import dev.varve.importworker.job.TaskHandler;
import dev.varve.importworker.sql.stream.Lane;
import dev.varve.importworker.sql.stream.StreamStore;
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
class ReprocessTask implements TaskHandler<Task.Reprocess> {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Streams streams;
    private final StreamStore store;
    private final Pipelines pipelines;
    private final CorrectionAttempts attempts;

    ReprocessTask(Streams streams, StreamStore store, Pipelines pipelines, CorrectionAttempts attempts) {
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
    public @Nullable String run(Task.Reprocess task, Job job) throws InterruptedException {
        long since = task.since() == null ? Long.MIN_VALUE : Times.micros(task.since());
        return attempts.run(job, feed -> true, (correction, feeds) -> {
            long read = 0;
            for (Feed feed : feeds) {
                Redo redo = new Redo(correction, pipelines.forReprocessing(feed), job);
                try (Cluster cluster = streams.connect(feed);
                        Cursor cursor = new Cursor(cluster)) {
                    read = reread(redo, cluster, cursor, reach(feed, cluster), since, read);
                } catch (OffsetOutOfRangeException e) {
                    throw changed();
                }
                redo.settle();
                if (task.since() == null) {
                    new Screening(feed, correction.recall(feed.id())).allReadAgain(correction);
                }
            }
            correction.commit(job.id(), job.dryRun(), read);
            return null;
        });
    }

    /** Lanes from the first offset that their topics still hold to the first that the import has not read. */
    private List<Lane> reach(Feed feed, Cluster cluster) throws InterruptedException {
        List<Lane> lanes = store.progress(feed.id()).lanes();
        Map<String, Extent> extents = cluster.extents(Set.copyOf(feed.topics()));
        List<Lane> reach = new ArrayList<>();
        for (Lane lane : lanes) {
            Extent extent = extents.getOrDefault(lane.topic(), Extent.MISSING);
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

    private static long reread(Redo redo, Cluster cluster, Cursor cursor, List<Lane> reach, long since, long readBefore)
            throws InterruptedException {
        long read = readBefore;
        double total = left(reach);
        List<Lane> lanes = reach;
        long lastMove = System.nanoTime();
        while (left(lanes) > 0) {
            redo.job().progress("reading " + redo.pipeline().feed().definition().name(), 1 - left(lanes) / total, read);
            cursor.moveTo(
                    lanes.stream().filter(lane -> lane.next() < lane.end()).toList());
            Cursor.Pull pull = cursor.pull(Cursor.Size.LARGE);
            if (!pull.offsets().isEmpty()) {
                if (!cluster.stillHas(pull.offsets().keySet())) {
                    throw changed();
                }
                read += redo.take(
                        pull.deliveries().stream()
                                .filter(delivery ->
                                        delivery.offset() < delivery.lane().end())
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

    private static long left(List<Lane> lanes) {
        return lanes.stream()
                .mapToLong(lane -> Math.max(0, lane.end() - lane.next()))
                .sum();
    }

    private static Refusal changed() {
        return new Refusal("A topic lost events while it was read again, and nothing was changed. Reprocess again.");
    }
}
