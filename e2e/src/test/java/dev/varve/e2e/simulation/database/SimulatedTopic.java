package dev.varve.e2e.simulation.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import com.google.common.collect.Iterables;
import dev.varve.events.RawRecord;
import dev.varve.importworker.staging.Staging;
import dev.varve.importworker.staging.StagingDatabase;
import dev.varve.importworker.stream.event.ReceivedRecord;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.intake.IntakeLimits;
import dev.varve.importworker.stream.kafka.RecordBatch;
import dev.varve.importworker.stream.kafka.TopicExtent;
import dev.varve.importworker.stream.kafka.TopicLookup;
import dev.varve.importworker.stream.pipeline.EventPipeline;
import dev.varve.importworker.stream.pipeline.PipelineFactory;
import dev.varve.importworker.stream.read.BatchStager;
import dev.varve.importworker.stream.read.SourcePartitionTable;
import dev.varve.importworker.stream.read.StreamBatchWriter;
import dev.varve.importworker.stream.read.StreamProgress;
import dev.varve.importworker.stream.read.StreamStore;
import dev.varve.importworker.stream.state.SourcePartition;
import dev.varve.importworker.stream.state.StateAccess;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Stands in for the topic of one entity, which has one partition, and hands its records to the stream's real stager. */
final class SimulatedTopic implements TopicLookup {
    private static final String TOPIC_ID = "simulated";

    private final StreamImport stream;
    private final StreamStore store;
    private final BatchStager stager;
    private final int rowsPerBatch;

    SimulatedTopic(
            StreamImport stream,
            StagingDatabase database,
            Staging staging,
            PipelineFactory pipelines,
            int rowsPerBatch) {
        this.stream = stream;
        this.rowsPerBatch = rowsPerBatch;
        this.store = new StreamStore(database);
        EventPipeline pipeline = pipelines.of(
                stream,
                PipelineFactory.Purpose.NEW_EVENTS,
                StateAccess.stored(database.jdbi(), stream.id()),
                () -> {},
                new IntakeLimits(rowsPerBatch, rowsPerBatch, IntakeLimits.DEFAULT.bytes()));
        stager =
                new BatchStager(pipeline, this, new StreamBatchWriter(staging, stream, pipelines.isSequential(stream)));
        SourcePartition empty = new SourcePartition(0, stream.topics().get(0), TOPIC_ID, 0, 0, 0, false);
        database.jdbi().useHandle(handle -> new SourcePartitionTable(handle).add(stream.id(), List.of(empty)));
    }

    /** Stages the records after the topic's earlier ones, with all the work that they cause. */
    void stage(List<RawRecord> records, Runnable afterEachBatch) throws InterruptedException {
        long first = partition().next();
        long end = first + records.size();
        for (SourcePartition partition = partition(); partition.next() < end; partition = partition()) {
            List<ReceivedRecord> batch = new ArrayList<>();
            for (long offset = partition.next(); offset < end && batch.size() < rowsPerBatch; offset++) {
                batch.add(new ReceivedRecord(partition, offset, records.get((int) (offset - first))));
            }
            stager.stage(progress(), new RecordBatch(batch, Map.of(partition, partition.next() + batch.size())));
            assertThat(partition().next()).as("the stream's offset").isGreaterThan(partition.next());
            afterEachBatch.run();
        }
        while (stager.settle(progress())) {
            afterEachBatch.run();
        }
    }

    /** Only a snapshot's end and an event that stops the stream ask for this, and scripts have neither. */
    @Override
    public Map<String, TopicExtent> extents(Collection<String> topics) {
        return fail("the stream asked where its topic ends");
    }

    /** A stream asks for these if it knows none of its topic's columns. So far it has then read only deletes. */
    @Override
    public void forLatestRecords(SourcePartition partition, Consumer<List<ReceivedRecord>> use) {}

    private StreamProgress progress() {
        return store.progress(stream.id());
    }

    private SourcePartition partition() {
        return Iterables.getOnlyElement(progress().partitions());
    }
}
