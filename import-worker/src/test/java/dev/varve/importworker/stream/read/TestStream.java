package dev.varve.importworker.stream.read;

import com.google.common.base.Joiner;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import dev.varve.fold.memory.MemoryBudget;
import dev.varve.fold.observation.RowLayout;
import dev.varve.fold.timeline.Timeline;
import dev.varve.fold.version.Fold;
import dev.varve.fold.version.Version;
import dev.varve.importworker.capture.columns.SourceColumnStore;
import dev.varve.importworker.staging.StagedEntityTable;
import dev.varve.importworker.staging.Staging;
import dev.varve.importworker.staging.StagingDatabase;
import dev.varve.importworker.staging.TestStaging;
import dev.varve.importworker.staging.UnloadedBatches;
import dev.varve.importworker.stream.event.ReceivedRecord;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.kafka.RecordBatch;
import dev.varve.importworker.stream.kafka.TopicExtent;
import dev.varve.importworker.stream.kafka.TopicLookup;
import dev.varve.importworker.stream.pipeline.DebeziumTable;
import dev.varve.importworker.stream.pipeline.DebeziumTable.Sent;
import dev.varve.importworker.stream.pipeline.EventPipeline;
import dev.varve.importworker.stream.pipeline.PipelineFactory;
import dev.varve.importworker.stream.pipeline.PipelineFactory.Purpose;
import dev.varve.importworker.stream.pipeline.TestBatchSize;
import dev.varve.importworker.stream.spelling.FormerSpellingStore;
import dev.varve.importworker.stream.state.SourcePartition;
import dev.varve.importworker.stream.state.StateAccess;
import dev.varve.importworker.stream.state.StateWarningTable;
import dev.varve.mapping.evaluation.LocalEvaluator;
import dev.varve.model.Model;
import dev.varve.platform.secret.Secrets;
import dev.varve.platform.spool.SpoolFolder;
import dev.varve.platform.staging.StagingViewStore;
import dev.varve.testing.TestDatabase;
import dev.varve.testing.TestModels;
import io.agroal.api.AgroalDataSource;
import io.agroal.api.configuration.supplier.AgroalDataSourceConfigurationSupplier;
import io.agroal.api.security.NamePrincipal;
import io.agroal.api.security.SimplePassword;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.apache.kafka.common.TopicPartition;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * One stream that stages and commits its batches on a real database. The test hands it the records that Kafka would.
 * All streams use one database, so a new stream replaces the one before it.
 */
public final class TestStream {
    public static final String BY_ID = "properties: [{name: id, type: integer, key: true}, {name: city}]";
    public static final String BY_EMAIL = "properties: [{name: email, key: true}, {name: city}]";

    /** The table of the import's primary topic. */
    public static final DebeziumTable CUSTOMER = new DebeziumTable("customer");

    private static final Instant DAY_0 = Instant.parse("2025-12-31T00:00:00Z");

    /** Holds what is costly to make, so that a test which needs only the constants starts no database. */
    private static final class Shared {
        static final Path TEMP = Path.of(System.getProperty("java.io.tmpdir"));
        static final StagingDatabase DATABASE =
                new StagingDatabase(pooled(), (topic, key, value) -> CompletableFuture.completedFuture(null));
        static final PipelineFactory PIPELINES = new PipelineFactory(
                new LocalEvaluator(),
                new Secrets(TEMP),
                new SourceColumnStore(DATABASE),
                new FormerSpellingStore(DATABASE),
                new SpoolFolder(TEMP));
    }

    public final TestStaging staging =
            new TestStaging(Shared.DATABASE, new Staging(Shared.DATABASE, new UnloadedBatches(Shared.DATABASE)));
    public final PipelineFactory pipelines = Shared.PIPELINES;
    public final StreamStore store = new StreamStore(Shared.DATABASE);
    public final StreamImport streamImport;
    public final Model model;
    final EventPipeline pipeline;
    final BatchStager stager;

    private final Jdbi jdbi = Shared.DATABASE.jdbi();
    private final TestBatchSize size;
    private final String entity;

    /** Each partition, at the offset where it ends. */
    private final Map<TopicPartition, SourcePartition> ends = new HashMap<>();

    /** All records, in the order in which they are read. */
    private final List<ReceivedRecord> sent = new ArrayList<>();

    /** For the parameters, see {@link #model}. */
    public TestStream(TestBatchSize size, String entity, String importSettings) {
        this(size, entity, model(entity, importSettings), null);
    }

    private TestStream(TestBatchSize size, String entity, Model model, @Nullable TestStream before) {
        this.size = size;
        this.entity = entity;
        this.model = model;
        this.streamImport = StreamImport.all(model).get(0);
        if (before == null) {
            replaceEarlierStream();
        } else {
            ends.putAll(before.ends);
            sent.addAll(before.sent);
        }
        StateAccess state = StateAccess.stored(jdbi, streamImport.id());
        this.pipeline = pipelines.of(streamImport, Purpose.NEW_EVENTS, state, () -> {}, size.limits());
        this.stager = new BatchStager(
                pipeline,
                new SentRecords(),
                new StreamBatchWriter(staging.staging(), streamImport, pipelines.isSequential(streamImport)));
    }

    /** {@code entity} and {@code importSettings} are YAML entries of the entity and of its import. */
    public static Model model(String entity, String importSettings) {
        return TestModels.of(modelFile(entity, importSettings));
    }

    private static String modelFile(String entity, String importSettings) {
        return """
                sources: [{name: shop, kafka: {format: debezium}}]
                entities: [{title: Customer, %s, imports: [{name: live, source: shop, from: customer, %s}]}]
                """.formatted(entity, importSettings);
    }

    /** The same stream from here on, with other settings of its import. */
    public TestStream changedTo(String importSettings) {
        Model next = TestModels.plan(model, modelFile(entity, importSettings)).next();
        return new TestStream(size, entity, next.withVersion(model.version()), this);
    }

    /** All records so far. */
    public List<ReceivedRecord> records() {
        return List.copyOf(sent);
    }

    /** Day 1 is the first of January 2026. */
    public static long millis(int day) {
        return DAY_0.plus(Duration.ofDays(day)).toEpochMilli();
    }

    public void feed(Sent... records) throws InterruptedException {
        feed(List.of(records));
    }

    /** Appends all records to their partitions, reads them in the given order and settles, unless the stream halts. */
    public void feed(List<Sent> records) throws InterruptedException {
        records.forEach(this::send);
        while (stager.pendingStop() == null) {
            StreamProgress progress = progress();
            RecordBatch batch = nextBatch(progress);
            if (progress.halted() || (batch.records().isEmpty() && !stager.settle(progress))) {
                return;
            }
            if (!batch.records().isEmpty()) {
                stager.stage(progress, batch);
            }
        }
    }

    /**
     * The versions that the fold makes of what is staged, in the order of their keys. Each has its values and, unless
     * it is its key's first, the day on which it starts: {@code 1|Oslo}, {@code 1|Rome @2}, {@code 1|Rome deleted @3}.
     */
    public List<String> history() {
        return versionsByKey().stream()
                .flatMap(List::stream)
                .map(version -> {
                    long day = Duration.between(DAY_0, Instant.ofEpochMilli(version.from() / 1_000))
                            .toDays();
                    return values(version) + (version.deleted() ? " deleted" : "") + (day > 0 ? " @" + day : "");
                })
                .toList();
    }

    /** The latest values of each key that is not deleted. */
    public List<String> current() {
        return versionsByKey().stream()
                .flatMap(versions -> Streams.findLast(versions.stream()).stream())
                .filter(version -> !version.deleted())
                .map(this::values)
                .toList();
    }

    /** The keys of the observations, in the order of their offsets. */
    public List<String> stagedKeys() {
        return staging.rows("SELECT key FROM %s ORDER BY \"offset\"".formatted(observations()));
    }

    public List<String> rejects() {
        return staging.rows("SELECT reason FROM stg.reject ORDER BY id");
    }

    /** Those that describe how the import stands now. */
    public List<String> warnings() {
        return pipeline.state().read(state -> new StateWarningTable(state).all());
    }

    /** Why the stream is on its way to a stop. */
    public Optional<String> mismatch() {
        return Optional.ofNullable(stager.pendingStop()).map(PendingStop::reason);
    }

    String observations() {
        return "stg.observation_" + streamImport.entity().id();
    }

    StreamProgress progress() {
        return store.progress(streamImport.id());
    }

    /** The first partition, as it is stored. */
    SourcePartition partition() {
        return progress().partitions().get(0);
    }

    /** The stream's state and its detail, as the model service reads them. */
    String status() {
        return staging.rows("SELECT state, detail FROM stg.stream_states").get(0);
    }

    /** Appends the record to its partition, without reading it. */
    void send(Sent record) {
        TopicPartition name = new TopicPartition(record.topic(), record.partition());
        SourcePartition end = ends.computeIfAbsent(name, this::open);
        sent.add(new ReceivedRecord(end, end.next(), record.record()));
        ends.put(name, end.at(end.next() + 1));
    }

    RecordBatch nextBatch(StreamProgress progress) {
        Map<Integer, SourcePartition> stored = Maps.uniqueIndex(progress.partitions(), SourcePartition::id);
        List<ReceivedRecord> records = sent.stream()
                .map(record ->
                        new ReceivedRecord(stored.get(record.partition().id()), record.offset(), record.record()))
                .filter(record -> record.offset() >= record.partition().next())
                .limit(size.records())
                .toList();
        Map<SourcePartition, Long> nextOffsets = new HashMap<>();
        records.forEach(record -> nextOffsets.put(record.partition(), record.offset() + 1));
        return new RecordBatch(records, nextOffsets);
    }

    private SourcePartition open(TopicPartition name) {
        SourcePartition empty = new SourcePartition(0, name.topic(), "t", name.partition(), 0, 0, false);
        store.withPartitions(table -> table.add(streamImport.id(), List.of(empty)));
        return Iterables.getLast(progress().partitions());
    }

    private void replaceEarlierStream() {
        jdbi.useTransaction(transaction -> {
            StagedEntityTable entities = new StagedEntityTable(transaction);
            entities.all().forEach(entity -> {
                entities.dropObservations(entity.id());
                entities.delete(entity.id());
            });
            transaction.execute("""
                    DELETE FROM stg.outbox; DELETE FROM model.job; DELETE FROM cor.entity; UPDATE stg.model SET version = 0""");
            transaction.execute(
                    "INSERT INTO cor.entity (id) VALUES (?)",
                    streamImport.entity().id());
            entities.follow(model);
        });
        store.removeOthers(Model.EMPTY.withVersion(model.version()));
        store.saveChanged(model.version(), List.of(streamImport));
    }

    private List<List<Version>> versionsByKey() {
        return jdbi.withHandle(this::fold);
    }

    private List<List<Version>> fold(Handle handle) {
        RowLayout layout = new RowLayout(streamImport.entity());
        StagingViewStore staged =
                StagingViewStore.latest(handle, streamImport.entity().id());
        Timeline timeline = staged.timeline(layout);
        List<String> keys = staged.keysAfter(Optional.empty(), Integer.MAX_VALUE);
        return new TreeMap<>(staged.observations(keys, 0, MemoryBudget.forPart(MemoryBudget.PART_BYTES)))
                .entrySet().stream()
                        .map(key -> new Fold(layout).versions(key.getKey(), timeline, key.getValue()))
                        .toList();
    }

    private String values(Version version) {
        return Joiner.on('|')
                .useForNull("null")
                .join(Arrays.copyOf(
                        version.values(), streamImport.entity().properties().size()));
    }

    /** A stream takes a connection several times for each batch, and opening one would take most of a test's time. */
    private static DataSource pooled() {
        PGSimpleDataSource database = (PGSimpleDataSource) TestDatabase.create();
        try {
            return AgroalDataSource.from(new AgroalDataSourceConfigurationSupplier()
                    .connectionPoolConfiguration(pool -> pool.maxSize(4)
                            .connectionFactoryConfiguration(factory -> factory.jdbcUrl(database.getUrl())
                                    .principal(new NamePrincipal(database.getUser()))
                                    .credential(new SimplePassword(database.getPassword()))
                                    .initialSql("SET synchronous_commit = off"))));
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private final class SentRecords implements TopicLookup {
        @Override
        public Map<String, TopicExtent> extents(Collection<String> topics) {
            return Maps.toMap(
                    topics,
                    topic -> new TopicExtent(
                            "t",
                            ends.values().stream()
                                    .filter(end -> end.topic().equals(topic))
                                    .map(end -> new TopicExtent.Partition(end.partition(), 0, end.next()))
                                    .toList(),
                            null,
                            false));
        }

        @Override
        public void forLatestRecords(SourcePartition partition, Consumer<List<ReceivedRecord>> use) {
            use.accept(sent.stream()
                    .filter(record -> record.partition().id() == partition.id() && record.offset() < partition.next())
                    .toList());
        }
    }
}
