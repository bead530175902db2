package dev.varve.importworker.stream.read;

import dev.varve.events.RawRecord;
import dev.varve.importworker.capture.columns.SourceColumnStore;
import dev.varve.importworker.model.Secrets;
import dev.varve.importworker.spool.SpoolFolder;
import dev.varve.importworker.staging.StagingDatabase;
import dev.varve.importworker.staging.TestStaging;
import dev.varve.importworker.stream.event.ReceivedRecord;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.kafka.ClusterAddress;
import dev.varve.importworker.stream.kafka.RecordBatch;
import dev.varve.importworker.stream.kafka.SourceCluster;
import dev.varve.importworker.stream.pipeline.DebeziumTable.Sent;
import dev.varve.importworker.stream.pipeline.PipelineFactory;
import dev.varve.importworker.stream.spelling.FormerSpellingStore;
import dev.varve.importworker.stream.state.SourcePartition;
import dev.varve.mapping.evaluation.LocalEvaluator;
import dev.varve.model.Model;
import dev.varve.model.error.Refusal;
import dev.varve.testing.TestModels;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** A stream with one partition on a database of its own. The test hands it the records that Kafka would. */
public final class StoredStream {
    private static final Path TEMP = Path.of(System.getProperty("java.io.tmpdir"));

    public final TestStaging staging;
    public final PipelineFactory pipelines;
    final Model model;
    final StreamImport streamImport;
    final StreamStore store;
    final BatchStager stager;
    private final List<RawRecord> topic = new ArrayList<>();

    /** {@code entity} holds further YAML entries of the entity, which has the properties {@code id} and {@code city}. */
    public StoredStream(String entity) {
        model = model(entity, "");
        streamImport = StreamImport.all(model).get(0);
        staging = TestStaging.of(model);
        StagingDatabase database = staging.database();
        pipelines = new PipelineFactory(
                new LocalEvaluator(),
                new Secrets(TEMP),
                new SourceColumnStore(database),
                new FormerSpellingStore(database),
                new SpoolFolder(TEMP));
        store = new StreamStore(database);
        store.saveChanged(model.version(), List.of(streamImport));
        store.withPartitions(table ->
                table.add(streamImport.id(), List.of(new SourcePartition(0, "customer", "t", 0, 0, 0, false))));
        staging.execute(
                "INSERT INTO cor.entity (id) VALUES (?)", streamImport.entity().id());
        SourceCluster noCluster = new SourceCluster(ClusterAddress.of(streamImport.source()), () -> {
            throw new Refusal("This test has no Kafka.");
        });
        stager = new BatchStager(
                pipelines.of(streamImport),
                false,
                noCluster,
                new StreamBatchWriter(database, staging.staging()),
                () -> {});
    }

    /** {@code entity} and {@code anImport} are further YAML entries. */
    public static Model model(String entity, String anImport) {
        return TestModels.of("""
                sources: [{name: shop, kafka: {format: debezium}}]
                entities:
                  - title: Customer
                    properties: [{name: id, type: integer, key: true}, {name: city}]
                    imports: [{name: live, source: shop, from: customer, %s}]
                    %s""".formatted(anImport, entity));
    }

    /** Appends the records to the topic, and stages batches of that size until all are read or the stream halts. */
    public void feed(int batchSize, List<Sent> records) throws InterruptedException {
        records.forEach(sent -> topic.add(sent.record()));
        while (partition().next() < topic.size() && !progress().halted() && stager.pendingStop() == null) {
            stager.stage(progress(), nextBatch(batchSize));
        }
    }

    /** The keys of the observations, in the order of their offsets. */
    public List<String> stagedKeys() {
        return staging.rows("SELECT key FROM %s ORDER BY \"offset\"".formatted(observations()));
    }

    public String observations() {
        return "stg.observation_" + streamImport.entity().id();
    }

    StreamProgress progress() {
        return store.progress(streamImport.id());
    }

    SourcePartition partition() {
        return progress().partitions().get(0);
    }

    /** The stream's state and its detail, as the model service reads them. */
    String status() {
        return staging.rows("SELECT state, detail FROM stg.stream_states").get(0);
    }

    /** Appends one record, and returns the batch of all that is unread. */
    RecordBatch send(Sent record) {
        topic.add(record.record());
        return nextBatch(topic.size());
    }

    private RecordBatch nextBatch(int size) {
        SourcePartition partition = partition();
        long end = Math.min(partition.next() + size, topic.size());
        List<ReceivedRecord> records = LongStream.range(partition.next(), end)
                .mapToObj(offset -> new ReceivedRecord(partition, offset, topic.get((int) offset)))
                .toList();
        return new RecordBatch(records, Map.of(partition, end));
    }
}
