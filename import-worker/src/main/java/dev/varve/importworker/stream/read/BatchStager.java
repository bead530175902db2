package dev.varve.importworker.stream.read;

import com.google.common.collect.Iterators;
import com.google.common.collect.Maps;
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
import dev.varve.importworker.stream.kafka.RecordBatch;
import dev.varve.importworker.stream.kafka.TopicLookup;
import dev.varve.importworker.stream.pipeline.EventAdmission;
import dev.varve.importworker.stream.pipeline.EventPipeline;
import dev.varve.importworker.stream.sourcetable.TopicTableStore;
import dev.varve.importworker.stream.state.SourcePartition;
import dev.varve.importworker.stream.state.StateAccess;
import dev.varve.importworker.stream.state.StateStore;
import dev.varve.importworker.stream.state.StreamTable;
import dev.varve.mapping.outcome.StagedOutput;
import dev.varve.model.ColumnUse;
import dev.varve.platform.failure.FailureKind;
import dev.varve.platform.failure.Failures;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.commons.lang3.mutable.MutableLong;
import org.jspecify.annotations.Nullable;

/**
 * Sends a stream's batches of records through its pipeline and commits them, under one version of the model. It may
 * stage only the first part of a batch. The stored offsets then say so, and the rest is read again.
 */
public final class BatchStager {
    private final EventPipeline pipeline;
    private final StreamImport streamImport;
    private final StateAccess state;
    private final List<ColumnUse> columnUses;
    private final TopicLookup topics;
    private final StreamBatchWriter writer;
    private @Nullable PendingStop pendingStop;

    public BatchStager(EventPipeline pipeline, TopicLookup topics, StreamBatchWriter writer) {
        this.pipeline = pipeline;
        this.streamImport = pipeline.streamImport();
        this.state = pipeline.state();
        this.columnUses = streamImport.columnUses();
        this.topics = topics;
        this.writer = writer;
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
    public void stage(StreamProgress progress, RecordBatch batch) throws InterruptedException {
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
                commit(progress, reject, batch.nextOffsets(), 1);
            }
        }
    }

    /** Stages the next part of the work that earlier batches have left, such as joining. False if there is none. */
    public boolean settle(StreamProgress progress) throws InterruptedException {
        Optional<StreamWrite> write = pipeline.intake().settle();
        write.ifPresent(next -> commit(progress, next, Map.of(), 0));
        return write.isPresent();
    }

    /** Call it once all partitions have reached the stop. The stream then goes on under a later version of the model. */
    void stop(StreamProgress progress, PendingStop stop, int modelVersion) {
        StreamWrite write = new StreamWrite(stored -> {
            StreamTable.of(stored.handle(), streamImport.id())
                    .stopForMismatch(modelVersion, stop.reason(), stop.lostColumns());
            return new StagedOutput();
        });
        commit(progress, write, Map.of(), 0);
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
                    pendingStop = new PendingStop(pipeline.reader(), topics.extents(streamImport.topics()));
                }
                batch = pendingStop.holdAt(e, batch);
            }
        }
    }

    /** The way of a batch: its records are decoded, admitted, checked and mapped, and all that they give is committed. */
    private void stageAll(StreamProgress progress, RecordBatch batch, @Nullable String failedRule)
            throws InterruptedException {
        SchemaCheck schemas = schemaCheck(progress.partitions());
        EventAdmission admission = new EventAdmission(streamImport, state);
        MutableLong read = new MutableLong();
        Iterator<DatedEvent> admitted =
                admission.admit(pipeline.reader().of(batch.records()).iterator(), Long.MIN_VALUE);
        StreamWrite taken = pipeline.intake().take(Iterators.transform(admitted, event -> {
            schemas.check(event);
            read.increment();
            return event;
        }));
        Map<String, List<Long>> topicEnds = endsOf(admission.snapshotEnds());
        Function<StateStore, StagedOutput> write = stored -> {
            schemas.storeLearnt(stored);
            StagedOutput output = admission.write(stored, taken.write().apply(stored), topicEnds);
            return pipeline.snapshots().addTo(output, stored, batch.nextOffsets());
        };
        commit(progress, new StreamWrite(write, failedRule), batch.nextOffsets(), read.longValue());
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
        topics.forLatestRecords(partition, records -> reader.of(records).forEach(use));
    }

    /** For each of those topics, where its partitions end now. */
    private Map<String, List<Long>> endsOf(Set<String> names) throws InterruptedException {
        return names.isEmpty()
                ? Map.of()
                : Map.copyOf(Maps.transformValues(
                        topics.extents(names), extent -> extent.orRefuse().ends()));
    }

    private StagedOutput rejection(ReceivedRecord record, String reason) {
        StagedOutput output = new StagedOutput();
        output.rejects().add(record.reject(streamImport.id(), null, null, reason));
        return output;
    }

    private void commit(StreamProgress progress, StreamWrite write, Map<SourcePartition, Long> nextOffsets, long read) {
        if (!writer.commit(progress.revision(), write, nextOffsets, read)) {
            // The pending stop holds its partitions where this batch would have left them.
            pendingStop = null;
        }
    }

    private boolean reads(SourcePartition partition) {
        return streamImport.topics().contains(partition.topic());
    }
}
