package dev.varve.importworker.stream.read;

import com.google.common.collect.Iterators;
import dev.varve.events.TableName;
import dev.varve.importworker.model.CurrentModel;
import dev.varve.importworker.stream.drift.SchemaCheck;
import dev.varve.importworker.stream.event.DatedEvent;
import dev.varve.importworker.stream.event.ModelMismatch;
import dev.varve.importworker.stream.event.ReceivedRecord;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.intake.BatchTooLarge;
import dev.varve.importworker.stream.intake.EventRejects;
import dev.varve.importworker.stream.intake.RuleFailed;
import dev.varve.importworker.stream.intake.StreamWrite;
import dev.varve.importworker.stream.kafka.EarlierRecords;
import dev.varve.importworker.stream.kafka.PartitionCursor;
import dev.varve.importworker.stream.kafka.SourceCluster;
import dev.varve.importworker.stream.pipeline.EventAdmission;
import dev.varve.importworker.stream.pipeline.EventPipeline;
import dev.varve.importworker.stream.pipeline.PipelineFactory;
import dev.varve.importworker.stream.sourcetable.TopicTableStore;
import dev.varve.importworker.stream.state.SourcePartition;
import dev.varve.importworker.stream.state.StateAccess;
import dev.varve.importworker.stream.state.StateStore;
import dev.varve.mapping.outcome.StagedOutput;
import dev.varve.model.Model;
import dev.varve.platform.failure.FailureKind;
import dev.varve.platform.failure.Failures;
import dev.varve.platform.job.CrashGuard;
import java.time.Duration;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import org.apache.commons.lang3.mutable.MutableLong;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.jspecify.annotations.Nullable;

/** Stages one import's batches, until its topics have been quiet for a while or it can't go on. */
final class ReadLoop implements AutoCloseable {
    private static final Duration LINGER = Duration.ofSeconds(5);

    private final int importId;
    private final SourceCluster cluster;
    private final StreamRunner reader;
    private final CurrentModel models;
    private final PipelineFactory pipelines;
    private final StreamStore store;
    private final StreamBatchWriter writer;
    private final Semaphore largeBatches;
    private final CrashGuard crashGuard;
    private final PartitionCursor cursor;

    /**
     * By lane, how far to read before joining. All sides' backlogs come first, since a row that is joined before its
     * partner is read would only be revised.
     */
    private final Map<Integer, Long> goals = new HashMap<>();

    private @Nullable EventPipeline pipeline;
    private @Nullable PendingStop pendingStop;
    private int modelVersion;
    private boolean solitary;
    private long lastWork = System.nanoTime();

    ReadLoop(
            int importId,
            SourceCluster cluster,
            StreamRunner reader,
            CurrentModel models,
            PipelineFactory pipelines,
            StreamStore store,
            StreamBatchWriter writer,
            Semaphore largeBatches,
            CrashGuard crashGuard) {
        this.crashGuard = crashGuard;
        this.importId = importId;
        this.cluster = cluster;
        this.reader = reader;
        this.models = models;
        this.pipelines = pipelines;
        this.store = store;
        this.writer = writer;
        this.largeBatches = largeBatches;
        this.cursor = new PartitionCursor(cluster);
    }

    void run() throws InterruptedException {
        boolean goesOn = true;
        while (goesOn && System.nanoTime() - lastWork < LINGER.toNanos()) {
            Set<Integer> directed = reader.lanes();
            StreamProgress progress = store.progress(List.of(importId)).get(importId);
            if (progress == null || progress.halted()) {
                return;
            }
            List<SourcePartition> lanes = progress.lanes().stream()
                    .filter(lane -> directed.contains(lane.id()))
                    .toList();
            if (lanes.stream().anyMatch(SourcePartition::diverged)) {
                return;
            }
            if (pendingStop != null) {
                goesOn = approachStop(pendingStop, progress, lanes);
                continue;
            }
            if (!progress.unsettled()) {
                goals.clear();
            }
            lanes.forEach(lane -> goals.putIfAbsent(lane.id(), lane.end()));
            if (progress.unsettled()
                    && lanes.stream().allMatch(lane -> lane.next() >= goals.getOrDefault(lane.id(), 0L))) {
                goesOn = settle(progress);
            } else {
                goesOn = !lanes.isEmpty() && read(progress, lanes);
            }
        }
    }

    @Override
    public void close() {
        cursor.close();
    }

    private boolean approachStop(PendingStop pending, StreamProgress progress, List<SourcePartition> lanes)
            throws InterruptedException {
        EventPipeline current = pipeline();
        if (current == null || pendingStop == null) {
            // The model has changed meanwhile.
            return current != null;
        }
        List<SourcePartition> unfinished = pending.unfinished(lanes);
        if (!unfinished.isEmpty()) {
            return read(progress, unfinished);
        }
        if (progress.unsettled()) {
            return settle(progress);
        }
        StreamBatchWriter.Stop stop = new StreamBatchWriter.Stop(pending.reason(), modelVersion);
        return commit(
                current.streamImport(),
                progress,
                new StreamWrite(memory -> new StagedOutput(), null),
                stop,
                Map.of(),
                0);
    }

    private boolean read(StreamProgress progress, List<SourcePartition> lanes) throws InterruptedException {
        cursor.moveTo(lanes);
        boolean large = largeBatches.tryAcquire();
        try {
            PartitionCursor.Pull pull = cursor.pull(large ? PartitionCursor.Size.LARGE : PartitionCursor.Size.SMALL);
            if (pull.offsets().isEmpty()) {
                return true;
            }
            EventPipeline current = pipeline();
            return current != null
                    && pull.offsets().keySet().stream()
                            .allMatch(lane -> current.streamImport().topics().contains(lane.topic()))
                    && cluster.stillHas(pull.offsets().keySet())
                    && crashGuard.run(nameOfWork(lanes), () -> stageOrReject(current, progress, pull));
        } catch (LogTruncationException e) {
            // The partition may have grown past its old end again, so offsets alone would not show the loss.
            lanes.stream()
                    .filter(lane -> e.partitions().contains(lane.topicPartition()))
                    .forEach(store::noteDiverged);
            return false;
        } finally {
            if (large) {
                largeBatches.release();
            }
        }
    }

    /** Stays the same until a batch of those lanes is staged. */
    private String nameOfWork(List<SourcePartition> lanes) {
        return "import " + importId + ", offsets "
                + lanes.stream().mapToLong(SourcePartition::next).sum();
    }

    /** Where PostgreSQL refuses what an event stages, halves the batch until that event is alone, and rejects it. */
    private boolean stageOrReject(EventPipeline current, StreamProgress progress, PartitionCursor.Pull pull)
            throws InterruptedException {
        try {
            return stage(current, progress, pull);
        } catch (RuntimeException e) {
            List<ReceivedRecord> deliveries = pull.deliveries();
            if (FailureKind.of(e) != FailureKind.ROW || deliveries.isEmpty()) {
                throw e;
            }
            pendingStop = null;
            if (deliveries.size() > 1) {
                return stageOrReject(
                        current,
                        progress,
                        pull.before(deliveries.get(deliveries.size() / 2).eventId()));
            }
            StreamWrite rejection = new StreamWrite(
                    memory -> {
                        StagedOutput output = new StagedOutput();
                        output.rejects()
                                .add(EventRejects.of(
                                        importId,
                                        deliveries.get(0),
                                        "PostgreSQL can't stage the event: " + Failures.cause(e)));
                        return output;
                    },
                    null);
            return commit(current.streamImport(), progress, rejection, null, pull.offsets(), 1);
        }
    }

    /** Where an event breaks a rule that fails or doesn't fit the model, stages what came before it. */
    private boolean stage(EventPipeline current, StreamProgress progress, PartitionCursor.Pull whole)
            throws InterruptedException {
        PartitionCursor.Pull pull = pendingStop == null ? whole : pendingStop.withoutLaterEvents(whole);
        String failure = null;
        while (true) {
            SchemaCheck schemas = new ColumnTracker(current.streamImport(), current.newReader())
                    .begin(writer.recall(importId), cluster, progress.lanes());
            MutableLong read = new MutableLong();
            EventAdmission screening = new EventAdmission(current.streamImport(), writer.recall(importId));
            Iterator<DatedEvent> arrivals = Iterators.transform(
                    screening.admit(current.reader().of(pull.deliveries()).iterator(), Long.MIN_VALUE), arrival -> {
                        schemas.check(arrival);
                        read.increment();
                        return arrival;
                    });
            try {
                StreamWrite step = current.intake().take(arrivals, writer.recall(importId), this::unanswered);
                Map<String, List<Long>> ends = endsOf(screening.snapshotEnds());
                Map<SourcePartition, Long> offsets = pull.offsets();
                Function<StateStore, StagedOutput> write = memory -> {
                    new ColumnTracker(current.streamImport(), current.newReader()).store(schemas, memory);
                    StagedOutput output = screening.write(memory, step.write().apply(memory), ends);
                    return current.snapshots().addTo(output, memory, offsets);
                };
                return commit(
                        current.streamImport(),
                        progress,
                        new StreamWrite(write, failure),
                        null,
                        offsets,
                        read.longValue());
            } catch (RuleFailed e) {
                failure = e.getMessage();
                pull = pull.before(e.eventId());
            } catch (BatchTooLarge e) {
                failure = null;
                pull = pull.before(pull.deliveries()
                        .get(e.fewerThan(pull.deliveries().size()))
                        .eventId());
            } catch (ModelMismatch e) {
                failure = null;
                if (pendingStop == null) {
                    pendingStop = new PendingStop(
                            current.reader(),
                            cluster.extents(Set.copyOf(current.streamImport().topics())));
                }
                pull = pendingStop.holdAt(e, pull);
            }
        }
    }

    /** By topic and partition, where those topics end now. */
    private Map<String, List<Long>> endsOf(Set<String> topics) throws InterruptedException {
        Map<String, List<Long>> ends = new HashMap<>();
        if (!topics.isEmpty()) {
            cluster.extents(topics).forEach((topic, extent) -> ends.put(topic, extent.ends()));
        }
        return ends;
    }

    private boolean settle(StreamProgress progress) throws InterruptedException {
        EventPipeline current = pipeline();
        if (current == null) {
            return false;
        }
        return crashGuard.run("import " + importId + ", revision " + progress.revision(), () -> {
            Optional<StreamWrite> step = current.intake().settle(writer.recall(importId), this::unanswered);
            return step.isPresent() && commit(current.streamImport(), progress, step.get(), null, Map.of(), 0);
        });
    }

    /** A batch that is fenced is dropped, and the next starts from what is stored then. */
    private boolean commit(
            StreamImport streamImport,
            StreamProgress progress,
            StreamWrite step,
            StreamBatchWriter.@Nullable Stop stop,
            Map<SourcePartition, Long> offsets,
            long read) {
        String pause = step.failure() == null
                ? null
                : step.failure() + " Then run `varve resume "
                        + streamImport.entity().slug() + "`.";
        boolean committed = writer.commit(
                streamImport.entity(),
                streamImport.definition(),
                new StreamBatchWriter.Basis(progress.revision(), solitary, offsets, read, pause, stop),
                step.write());
        if (!committed) {
            // Its lanes were held where the dropped batch would have left them.
            pendingStop = null;
        }
        reader.staged();
        lastWork = System.nanoTime();
        return true;
    }

    /** Asked for after each poll, so that an event which follows an apply meets the applied model. */
    private @Nullable EventPipeline pipeline() throws InterruptedException {
        Model model = models.latest();
        if (model.version() != modelVersion) {
            modelVersion = model.version();
            pendingStop = null;
            Optional<StreamImport> streamImport = StreamImport.all(model).stream()
                    .filter(candidate -> candidate.id() == importId && cluster.serves(candidate))
                    .findFirst();
            pipeline = streamImport.map(pipelines::of).orElse(null);
            solitary = streamImport.filter(pipelines::isSequential).isPresent();
            if (pipeline != null && pipeline.streamImport().readsExternalConnector()) {
                noteUntrackedTables(pipeline);
            }
        }
        return pipeline;
    }

    /**
     * Finds the tables of topics that were read before Varve recorded tables. Otherwise the next event would pass for
     * one of the topic's first table, whichever it is of.
     */
    private void noteUntrackedTables(EventPipeline current) throws InterruptedException {
        StateAccess recall = writer.recall(importId);
        for (SourcePartition lane : recall.read(memory -> new TopicTableStore(memory).untracked())) {
            if (current.streamImport().topics().contains(lane.topic())) {
                Set<TableName> names = new LinkedHashSet<>();
                EarlierRecords.read(
                        cluster,
                        lane,
                        current.reader(),
                        event -> names.add(event.source().table()));
                names.stream()
                        .filter(TableName::isNamed)
                        .forEach(name -> recall.read(memory -> {
                            new TopicTableStore(memory).addAsRead(lane.topic(), name);
                            return name;
                        }));
            }
        }
    }

    private void unanswered() {
        reader.waitsFor("waiting for the expression worker");
    }
}
