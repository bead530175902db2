package dev.varve.importworker.stream.read;

import dev.varve.events.TableName;
import dev.varve.importworker.stream.drift.KnownColumnStore;
import dev.varve.importworker.stream.drift.KnownColumns;
import dev.varve.importworker.stream.drift.SchemaCheck;
import dev.varve.importworker.stream.event.DatedEvent;
import dev.varve.importworker.stream.event.DatedEventReader;
import dev.varve.importworker.stream.event.ModelMismatch;
import dev.varve.importworker.stream.event.ReceivedRecord;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.intake.BatchTooLarge;
import dev.varve.importworker.stream.intake.RuleFailed;
import dev.varve.importworker.stream.intake.StreamWrite;
import dev.varve.importworker.stream.kafka.EarlierRecords;
import dev.varve.importworker.stream.kafka.RecordBatch;
import dev.varve.importworker.stream.kafka.SourceCluster;
import dev.varve.importworker.stream.pipeline.EventPipeline;
import dev.varve.importworker.stream.pipeline.TakenBatch;
import dev.varve.importworker.stream.sourcetable.TopicTableStore;
import dev.varve.importworker.stream.state.SourcePartition;
import dev.varve.importworker.stream.state.StateAccess;
import dev.varve.mapping.outcome.StagedOutput;
import dev.varve.model.ColumnUse;
import dev.varve.platform.failure.FailureKind;
import dev.varve.platform.failure.Failures;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Sends a stream's batches of records through its pipeline and commits them, under one version of the model. It may
 * stage only the first part of a batch. The stored offsets then say so, and the rest is read again.
 */
final class BatchStager {
    private static final StreamWrite NOTHING = new StreamWrite(state -> new StagedOutput());

    private final EventPipeline pipeline;
    private final StreamImport streamImport;
    private final List<ColumnUse> columnUses;
    private final boolean sequential;
    private final SourceCluster cluster;
    private final StreamBatchWriter writer;
    private final StateAccess state;
    private final Runnable waitsForExpressions;
    private @Nullable PendingStop pendingStop;

    BatchStager(
            EventPipeline pipeline,
            boolean sequential,
            SourceCluster cluster,
            StreamBatchWriter writer,
            Runnable waitsForExpressions) {
        this.pipeline = pipeline;
        this.streamImport = pipeline.streamImport();
        this.columnUses = streamImport.columnUses();
        this.sequential = sequential;
        this.cluster = cluster;
        this.writer = writer;
        this.state = writer.state(streamImport.id());
        this.waitsForExpressions = waitsForExpressions;
    }

    /** False if the model has taken one of the partitions' topics from the import. */
    boolean readsAll(Collection<SourcePartition> partitions) {
        return partitions.stream().allMatch(this::reads);
    }

    /** Not null once an event has been met that doesn't fit the model. */
    @Nullable
    PendingStop pendingStop() {
        return pendingStop;
    }

    /** If PostgreSQL refuses what an event stages, this halves the batch until that event is alone, and rejects it. */
    void stage(StreamProgress progress, RecordBatch batch) throws InterruptedException {
        try {
            stageUpToObstacle(progress, batch);
        } catch (RuntimeException e) {
            List<ReceivedRecord> records = batch.records();
            if (FailureKind.of(e) != FailureKind.ROW || records.isEmpty()) {
                throw e;
            }
            pendingStop = null;
            if (records.size() > 1) {
                stage(progress, batch.first(records.size() / 2));
            } else {
                String reason = "PostgreSQL can't stage the event: " + Failures.cause(e);
                StreamWrite reject = new StreamWrite(stored -> rejection(records.get(0), reason));
                commit(progress, reject, batch.nextOffsets(), 1, null);
            }
        }
    }

    /** Stages the next part of the work that earlier batches have left, such as joining. False if there is none. */
    boolean settle(StreamProgress progress) throws InterruptedException {
        Optional<StreamWrite> write = pipeline.intake().settle(state, waitsForExpressions);
        write.ifPresent(next -> commit(progress, next, Map.of(), 0, null));
        return write.isPresent();
    }

    void stop(StreamProgress progress, StreamAdvance.Stop stop) {
        commit(progress, NOTHING, Map.of(), 0, stop);
    }

    /**
     * The first release did not record which tables a topic holds, so this looks them up in the events that it read
     * last. Otherwise the table of the next event would pass for the topic's first, even if it is a new one.
     */
    void learnUntrackedTables() throws InterruptedException {
        if (!streamImport.readsExternalConnector()) {
            return;
        }
        for (SourcePartition partition : state.read(stored -> new TopicTableStore(stored).untracked())) {
            if (reads(partition)) {
                Set<TableName> tables = new LinkedHashSet<>();
                forLatestEvents(
                        partition,
                        pipeline.reader(),
                        event -> tables.add(event.source().table()));
                tables.removeIf(table -> !table.isNamed());
                state.read(stored -> {
                    tables.forEach(table -> new TopicTableStore(stored).addAsRead(partition.topic(), table));
                    return tables;
                });
            }
        }
    }

    /** Cuts the batch short and tries again if a rule fails, memory runs out, or an event doesn't fit the model. */
    private void stageUpToObstacle(StreamProgress progress, RecordBatch whole) throws InterruptedException {
        RecordBatch batch = pendingStop == null ? whole : pendingStop.withoutLaterEvents(whole);
        String failedRule = null;
        while (true) {
            try {
                stageAll(progress, batch, failedRule);
                return;
            } catch (RuleFailed e) {
                failedRule = e.getMessage();
                batch = batch.before(e.eventId());
            } catch (BatchTooLarge e) {
                failedRule = null;
                batch = batch.first(e.fewerThan(batch.records().size()));
            } catch (ModelMismatch e) {
                failedRule = null;
                if (pendingStop == null) {
                    pendingStop = new PendingStop(pipeline.reader(), cluster.extents(streamImport.topics()));
                }
                batch = pendingStop.holdAt(e, batch);
            }
        }
    }

    private void stageAll(StreamProgress progress, RecordBatch batch, @Nullable String failedRule)
            throws InterruptedException {
        TakenBatch taken = new TakenBatch(
                pipeline, batch.records(), schemaCheck(progress.partitions()), state, waitsForExpressions);
        Map<String, List<Long>> snapshotEnds = endsOf(taken.snapshotEnds());
        StreamWrite write =
                new StreamWrite(stored -> taken.write(stored, snapshotEnds, batch.nextOffsets()), failedRule);
        commit(progress, write, batch.nextOffsets(), taken.eventsRead(), null);
    }

    /** The first release did not record a topic's columns either. The check then learns them from the last events. */
    private SchemaCheck schemaCheck(List<SourcePartition> partitions) throws InterruptedException {
        KnownColumns known = state.read(stored -> new KnownColumnStore(stored).read());
        List<SourcePartition> untracked = partitions.stream()
                .filter(partition -> partition.next() > 0 && reads(partition))
                .filter(partition -> !known.names().containsKey(partition.topic()))
                .toList();
        SchemaCheck check = new SchemaCheck(streamImport, columnUses, known);
        for (SourcePartition partition : untracked) {
            forLatestEvents(partition, pipeline.newReader().get(), check::learn);
        }
        return check;
    }

    private void forLatestEvents(SourcePartition partition, DatedEventReader reader, Consumer<DatedEvent> use)
            throws InterruptedException {
        EarlierRecords.latest(cluster, partition, records -> reader.of(records).forEach(use));
    }

    /** For each of the topics, where its partitions end now. */
    private Map<String, List<Long>> endsOf(Set<String> topics) throws InterruptedException {
        Map<String, List<Long>> ends = new HashMap<>();
        if (!topics.isEmpty()) {
            cluster.extents(topics)
                    .forEach(
                            (topic, extent) -> ends.put(topic, extent.orRefuse().ends()));
        }
        return ends;
    }

    private StagedOutput rejection(ReceivedRecord record, String reason) {
        StagedOutput output = new StagedOutput();
        output.rejects().add(record.reject(streamImport.id(), null, null, reason));
        return output;
    }

    private void commit(
            StreamProgress progress,
            StreamWrite write,
            Map<SourcePartition, Long> nextOffsets,
            long read,
            StreamAdvance.@Nullable Stop stop) {
        String pause = write.failure() == null
                ? null
                : write.failure() + " Then run `varve resume "
                        + streamImport.entity().slug() + "`.";
        StreamAdvance advance = new StreamAdvance(progress.revision(), sequential, nextOffsets, pause, stop);
        if (!writer.commit(streamImport, advance, read, write.write())) {
            // The pending stop holds its partitions where this batch would have left them.
            pendingStop = null;
        }
    }

    private boolean reads(SourcePartition partition) {
        return streamImport.topics().contains(partition.topic());
    }
}
