package dev.varve.importworker.stream.pipeline;

import com.google.common.base.Joiner;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import dev.varve.fold.memory.MemoryBudget;
import dev.varve.fold.observation.RowLayout;
import dev.varve.fold.observation.StagedBatch;
import dev.varve.fold.timeline.Timeline;
import dev.varve.fold.version.Fold;
import dev.varve.fold.version.Version;
import dev.varve.importworker.capture.columns.SourceColumnStore;
import dev.varve.importworker.model.Secrets;
import dev.varve.importworker.spool.SpoolFolder;
import dev.varve.importworker.staging.BatchWriter;
import dev.varve.importworker.staging.StagedEntityTable;
import dev.varve.importworker.staging.TestStaging;
import dev.varve.importworker.stream.drift.KnownColumnStore;
import dev.varve.importworker.stream.drift.SchemaCheck;
import dev.varve.importworker.stream.event.ReceivedRecord;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.intake.BatchTooLarge;
import dev.varve.importworker.stream.intake.MovedRowValues;
import dev.varve.importworker.stream.intake.StreamWrite;
import dev.varve.importworker.stream.pipeline.DebeziumTable.Sent;
import dev.varve.importworker.stream.spelling.FormerSpellingStore;
import dev.varve.importworker.stream.state.SourcePartition;
import dev.varve.importworker.stream.state.StateAccess;
import dev.varve.importworker.stream.state.StateStore;
import dev.varve.importworker.stream.state.StateWarningTable;
import dev.varve.mapping.evaluation.LocalEvaluator;
import dev.varve.model.Model;
import dev.varve.model.error.Refusal;
import dev.varve.platform.staging.StagingViewStore;
import dev.varve.testing.TestModels;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.kafka.common.TopicPartition;
import org.jdbi.v3.core.Handle;

/**
 * One import's pipeline on a real database, with records that the test hands it in place of Kafka's. All streams share
 * one database, in which each works in a transaction of its own that closing rolls back.
 */
public final class TestStream implements AutoCloseable {
    public static final String BY_ID = "properties: [{name: id, type: integer, key: true}, {name: city}]";
    public static final String BY_EMAIL = "properties: [{name: email, key: true}, {name: city}]";

    /** The table of the import's primary topic. */
    public static final DebeziumTable CUSTOMER = new DebeziumTable("customer");

    private static final Instant DAY_0 = Instant.parse("2025-12-31T00:00:00Z");
    private static final TestStaging STAGING = TestStaging.of(Model.EMPTY);
    private static final Handle HANDLE = STAGING.database().jdbi().open();
    private static final Path TEMP = Path.of(System.getProperty("java.io.tmpdir"));
    private static final PipelineFactory PIPELINES = new PipelineFactory(
            new LocalEvaluator(),
            new Secrets(TEMP),
            new SourceColumnStore(STAGING.database()),
            new FormerSpellingStore(STAGING.database()),
            new SpoolFolder(TEMP));

    private final TestBatchSize size;
    private final StreamImport streamImport;
    private final EventPipeline pipeline;
    private final StateStore state;
    private final StateAccess stateAccess;

    /** Each with the offset up to which it is read, and at which it ends. */
    private final Map<TopicPartition, SourcePartition> partitions = new HashMap<>();

    /** {@code entity} and {@code importSettings} are YAML entries of the entity and of its import. */
    public TestStream(TestBatchSize size, String entity, String importSettings) {
        Model model = TestModels.of("""
                sources: [{name: shop, kafka: {format: debezium}}]
                entities: [{title: Customer, %s, imports: [{name: live, source: shop, from: customer, %s}]}]
                """.formatted(entity, importSettings));
        this.size = size;
        this.streamImport = StreamImport.all(model).get(0);
        this.pipeline = PIPELINES.of(streamImport, size.limits());
        this.state = StateStore.stored(HANDLE, streamImport.id());
        this.stateAccess = new StateAccess() {
            @Override
            public <T> T read(Function<StateStore, T> reading) {
                return reading.apply(state);
            }
        };
        HANDLE.begin();
        new StagedEntityTable(HANDLE).follow(model);
        state.update("INSERT INTO stg.stream (import_id, job, topics) VALUES (:import, 0, '{}')")
                .execute();
    }

    /** Day 1 is the first of January 2026. */
    public static long millis(int day) {
        return DAY_0.plus(Duration.ofDays(day)).toEpochMilli();
    }

    public void feed(Sent... records) throws InterruptedException {
        feed(List.of(records));
    }

    /** Appends all records to their partitions, then reads them in the given order and settles. */
    public void feed(List<Sent> sent) throws InterruptedException {
        for (List<ReceivedRecord> batch :
                Lists.partition(sent.stream().map(this::append).toList(), size.records())) {
            take(batch);
        }
        Optional<StreamWrite> step = pipeline.intake().settle(stateAccess, () -> {});
        while (step.isPresent()) {
            write(step.get());
            step = pipeline.intake().settle(stateAccess, () -> {});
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

    public List<String> rejects() {
        return HANDLE.select("SELECT reason FROM stg.reject ORDER BY id")
                .mapTo(String.class)
                .list();
    }

    /** Those that describe how the import stands now. */
    public List<String> warnings() {
        return new StateWarningTable(state).all();
    }

    @Override
    public void close() {
        HANDLE.rollback();
    }

    private ReceivedRecord append(Sent sent) {
        SourcePartition partition = partitions.compute(
                new TopicPartition(sent.topic(), sent.partition()),
                (name, known) -> known == null ? open(name) : known.endingAt(known.end() + 1));
        return new ReceivedRecord(partition, partition.end() - 1, sent.record());
    }

    private SourcePartition open(TopicPartition name) {
        return state.query("""
                INSERT INTO stg.lane (import_id, topic, topic_id, partition, next_offset, end_offset)
                VALUES (:import, :topic, '', :partition, 0, 1) RETURNING *""")
                .bindMethods(name)
                .map((row, context) -> SourcePartition.read(row))
                .one();
    }

    private void take(List<ReceivedRecord> records) throws InterruptedException {
        SchemaCheck schemas =
                new SchemaCheck(streamImport, streamImport.columnUses(), new KnownColumnStore(state).read());
        TakenBatch taken;
        try {
            taken = new TakenBatch(pipeline, records, schemas, stateAccess, () -> {});
        } catch (BatchTooLarge e) {
            for (List<ReceivedRecord> part : Lists.partition(records, e.fewerThan(records.size()))) {
                take(part);
            }
            return;
        }
        records.forEach(received -> partitions.compute(
                received.partition().topicPartition(), (name, known) -> known.at(received.offset() + 1)));
        Map<SourcePartition, Long> offsets = Maps.toMap(partitions.values(), SourcePartition::next);
        Map<String, List<Long>> ends = Maps.toMap(taken.snapshotEnds(), this::endsOf);
        write(new StreamWrite(store -> taken.write(store, ends, offsets)));
    }

    private List<Long> endsOf(String topic) {
        return partitions.values().stream()
                .filter(partition -> partition.topic().equals(topic))
                .sorted(Comparator.comparingInt(SourcePartition::partition))
                .map(SourcePartition::end)
                .toList();
    }

    private void write(StreamWrite step) {
        long job = streamImport.definition().streamJob();
        long unused = STAGING.staging().append(HANDLE, streamImport.entity(), batch -> {
            batch.write(job, step.write().apply(state));
            MovedRowValues.stage(state, batch, streamImport.definition());
            batch.finish(new BatchWriter.Summary(job, StagedBatch.Kind.EVENTS, false, 0, 0, List.of()));
            return batch.number();
        });
        if (step.failure() != null) {
            throw new Refusal(step.failure());
        }
    }

    private List<List<Version>> versionsByKey() {
        RowLayout layout = new RowLayout(streamImport.entity());
        StagingViewStore staged =
                StagingViewStore.latest(HANDLE, streamImport.entity().id());
        Timeline timeline = staged.timeline(layout);
        List<String> keys = staged.keysAfter(Optional.empty(), Integer.MAX_VALUE);
        return new TreeMap<>(staged.observations(keys, 0, MemoryBudget.forPart(MemoryBudget.PART_BYTES)))
                .entrySet().stream()
                        .map(key -> new Fold(layout).versions(key.getKey(), timeline.of(key.getValue())))
                        .toList();
    }

    private String values(Version version) {
        return Joiner.on('|')
                .useForNull("null")
                .join(Arrays.copyOf(
                        version.values(), streamImport.entity().properties().size()));
    }
}
