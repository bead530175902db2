package dev.varve.e2e.simulation.database;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.MoreCollectors;
import dev.varve.e2e.harness.Background;
import dev.varve.e2e.harness.DatabaseClient;
import dev.varve.e2e.harness.Unchecked;
import dev.varve.e2e.simulation.driver.SourceFormats;
import dev.varve.fold.refold.RefoldLimits;
import dev.varve.fold.timeline.ExportChain;
import dev.varve.importworker.capture.columns.SourceColumnStore;
import dev.varve.importworker.correction.CheckHandler;
import dev.varve.importworker.correction.CorrectHandler;
import dev.varve.importworker.correction.ForgetHandler;
import dev.varve.importworker.correction.UndoHandler;
import dev.varve.importworker.file.FileImportRun;
import dev.varve.importworker.file.mapped.FileBatchSizes;
import dev.varve.importworker.file.mapped.ScratchStore;
import dev.varve.importworker.job.JobLockStore;
import dev.varve.importworker.job.JobReporter;
import dev.varve.importworker.job.RunningJob;
import dev.varve.importworker.job.TaskHandler;
import dev.varve.importworker.reading.CatchUp;
import dev.varve.importworker.reading.ReadingStore;
import dev.varve.importworker.staging.StagedEntityTable;
import dev.varve.importworker.staging.Staging;
import dev.varve.importworker.staging.StagingDatabase;
import dev.varve.importworker.staging.UnloadedBatches;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.pipeline.PipelineFactory;
import dev.varve.importworker.stream.read.StreamStore;
import dev.varve.importworker.stream.spelling.FormerSpellingStore;
import dev.varve.loadservice.load.Loader;
import dev.varve.loadservice.migration.Migrator;
import dev.varve.loadservice.transaction.LoadDatabase;
import dev.varve.mapping.evaluation.LocalEvaluator;
import dev.varve.mapping.reading.ReadingImport;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Model;
import dev.varve.model.Property;
import dev.varve.model.Source;
import dev.varve.model.file.ModelFile;
import dev.varve.model.json.Json;
import dev.varve.model.plan.ImportPast;
import dev.varve.model.plan.Plan;
import dev.varve.model.plan.Planner;
import dev.varve.model.plan.StagedKeys;
import dev.varve.model.retype.StagedValues;
import dev.varve.modelservice.database.ModelDatabase;
import dev.varve.modelservice.model.StoredVersion;
import dev.varve.modelservice.model.VersionTable;
import dev.varve.modelservice.search.PastTables;
import dev.varve.modelservice.search.RowQuery;
import dev.varve.modelservice.search.RowSearch;
import dev.varve.platform.erasure.TopicPurge;
import dev.varve.platform.kafka.Bus;
import dev.varve.platform.secret.Secrets;
import dev.varve.platform.spool.SpoolFolder;
import dev.varve.platform.staging.StagingViewStore;
import dev.varve.protocol.message.JobReport;
import dev.varve.protocol.message.JobState;
import dev.varve.protocol.message.LoadLog;
import dev.varve.protocol.message.Order;
import dev.varve.protocol.message.Task;
import dev.varve.protocol.message.Topic;
import dev.varve.testing.TestDatabase;
import io.agroal.api.AgroalDataSource;
import io.agroal.api.configuration.supplier.AgroalPropertiesReader;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * The import worker and the load service on a database of their own. No message is sent, so nothing happens until a method is
 * called. It stands in for the model service's queue by writing that service's tables.
 */
public final class Services implements AutoCloseable {
    private static final Bus NO_BUS = (topic, key, value) -> CompletableFuture.completedFuture(null);
    private static final Path TEMP = Path.of(System.getProperty("java.io.tmpdir"));

    private final int rowsPerBatch;
    private final DatabaseClient client;
    private final AgroalDataSource pool;
    private final ModelDatabase queue;
    private final StagingDatabase database;
    private final Staging staging;
    private final PipelineFactory pipelines;
    private final Loader loader;
    private final Migrator migrator;
    private Model model = Model.EMPTY;
    private long lastJob;

    public Services(int rowsPerBatch, RefoldLimits limits) {
        this.rowsPerBatch = rowsPerBatch;
        PGSimpleDataSource server = (PGSimpleDataSource) TestDatabase.create();
        client = new DatabaseClient(URI.create("postgresql://%s:%s@%s:%d/%s"
                .formatted(
                        server.getUser(),
                        server.getPassword(),
                        server.getServerNames()[0],
                        server.getPortNumbers()[0],
                        server.getDatabaseName())));
        pool = Unchecked.get(() -> AgroalDataSource.from(new AgroalPropertiesReader()
                .readProperties(Map.of(
                        "jdbcUrl", client.jdbcUrl(),
                        "principal", client.user(),
                        "credential", client.password(),
                        "maxSize", "8",
                        "initialSql", "SET synchronous_commit = off"))));
        queue = new ModelDatabase(pool);
        database = new StagingDatabase(pool, NO_BUS);
        staging = new Staging(database, new UnloadedBatches(database));
        pipelines = new PipelineFactory(
                new LocalEvaluator(),
                new Secrets(TEMP),
                new SourceColumnStore(database),
                new FormerSpellingStore(database),
                new SpoolFolder(TEMP));
        LoadDatabase loadDatabase = new LoadDatabase(pool, NO_BUS);
        loader = new Loader(loadDatabase, NO_BUS, limits, limits.keys());
        migrator = new Migrator(loadDatabase, NO_BUS, limits);
    }

    Model model() {
        return model;
    }

    Jdbi jdbi() {
        return queue.jdbi();
    }

    /** Migrates the tables, and has staging follow. Returns whether the change needed force. */
    boolean apply(String modelFile) {
        Plan plan = Planner.plan(model, List.of(new ModelFile("model.yaml", modelFile)), Map.of(), past());
        if (plan.changes().isEmpty()) {
            return false;
        }
        long job = openJob();
        Model next = plan.next()
                .withRemovalsSince(model, queue.now())
                .withVersion(model.version() + 1)
                .withStreamJobs(this::openJob);
        VersionTable versions = new VersionTable(queue);
        versions.insertProposed(next, job, "simulation");
        Unchecked.run(() -> migrator.migrate(next, job, Services::retried));
        JobReport report = messages(job, Topic.JOB_REPORTS, JobReport.class).collect(MoreCollectors.onlyElement());
        assertThat(report.state()).as("the migration: %s", report).isEqualTo(JobState.SUCCEEDED);
        versions.setState(job, StoredVersion.State.APPLIED);
        versions.makeCurrent(next.version());
        model = next;
        database.jdbi().useTransaction(transaction -> new StagedEntityTable(transaction).follow(next));
        new StreamStore(database).saveChanged(next.version(), StreamImport.all(next));
        new ReadingStore(database).follow(next);
        return plan.needsForce();
    }

    /** What the plan needs to find the values that a narrower type would lose. */
    private ImportPast past() {
        return new ImportPast() {
            @Override
            public StagedKeys stagedKeys(Entity entity, Import anImport) {
                return hasStaged(entity) ? StagedKeys.PLAIN : StagedKeys.NONE;
            }

            @Override
            public StagedValues stagedValues(Entity entity, Property property) {
                return !hasStaged(entity)
                        ? StagedValues.NONE
                        : use -> database.jdbi()
                                .useHandle(handle -> StagingViewStore.latest(handle, entity.id())
                                        .values(entity, property)
                                        .forEach(use));
            }
        };
    }

    private boolean hasStaged(Entity entity) {
        return queue.canRead("stg.observations_" + entity.id());
    }

    /** Loads a file, and returns the log of that. */
    LoadLog load(Entity entity, Task.LoadFile task, String csv, boolean dryRun) {
        Import anImport = entity.importById(task.importId()).orElseThrow();
        Source.Files source = (Source.Files) model.sourceOf(anImport);
        RunningJob job = start(entity, task, dryRun);
        FileBatchSizes sizes = new FileBatchSizes(rowsPerBatch, ExportChain.DEFAULT_LEAST_ROWS, 5 * rowsPerBatch);
        try (ScratchStore scratch = new ScratchStore(staging, database.jdbi().open(), new SpoolFolder(TEMP), sizes)) {
            Unchecked.run(() -> new FileImportRun(task, job, anImport, source, scratch, new LocalEvaluator())
                    .run(List.of(SourceFormats.file(csv, source))));
        }
        return finish(job);
    }

    LoadLog undo(Entity entity, long target, boolean dryRun) {
        return run(new UndoHandler(staging), entity, new Task.Undo(target), dryRun);
    }

    LoadLog correct(Entity entity, Task.Correct task, boolean dryRun) {
        return run(new CorrectHandler(database, staging, new LocalEvaluator()), entity, task, dryRun);
    }

    LoadLog check(Entity entity) {
        return run(new CheckHandler(staging), entity, new Task.Check(), true);
    }

    /** An erasure waits for the load of its rehearsal, so it runs on another thread while this one loads. */
    LoadLog forget(Entity entity, String key, boolean dryRun) {
        TopicPurge noTopics = new TopicPurge(null) {
            @Override
            public List<String> run(Predicate<String> quotesKey) {
                return List.of();
            }
        };
        Task.Forget task = new Task.Forget(key, queue.now());
        RunningJob job = start(entity, task, dryRun);
        CompletableFuture<@Nullable String> staged =
                Background.supply(() -> Unchecked.get(() -> new ForgetHandler(staging, noTopics).run(task, job)));
        Awaitility.await()
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(5))
                .atMost(Duration.ofMinutes(1))
                .until(() -> {
                    loadStaged(entity);
                    return staged.isDone();
                });
        staged.join();
        return finish(job);
    }

    SimulatedTopic topic(Entity entity) {
        return new SimulatedTopic(
                Iterables.getOnlyElement(StreamImport.of(model, entity)), database, staging, pipelines, rowsPerBatch);
    }

    /** The reading imports that the import worker would start now. */
    List<ReadingImport> dueReadings() {
        List<Integer> due = new ReadingStore(database).due();
        return ReadingImport.all(model).stream()
                .filter(reading -> due.contains(reading.id()))
                .toList();
    }

    /** One that has to be tried again stays due. */
    void catchUp(ReadingImport reading) {
        new CatchUp(database, staging, new LocalEvaluator(), model, reading, rowsPerBatch).run(() -> {});
    }

    /** Loads all that is staged for the entity. */
    void loadStaged(Entity entity) {
        long last = queue.one("SELECT last_batch FROM stg.entity WHERE id = ?", long.class, entity.id());
        Unchecked.run(() -> loader.loadUpTo(entity.id(), last, job -> {}, Services::retried));
    }

    List<Map<String, @Nullable String>> rows(Entity entity, RowQuery query) {
        RowSearch search = new RowSearch(queue, new PastTables(queue, new VersionTable(queue)));
        List<Map<String, @Nullable String>> rows = new ArrayList<>();
        search.all(search.table(model, entity, query)).accept(row -> rows.add(row.values()));
        return rows;
    }

    @Override
    public void close() {
        pool.close();
        new DatabaseClient(client.url().resolve("/postgres"))
                .execute("DROP DATABASE %s WITH (FORCE)"
                        .formatted(client.url().getPath().substring(1)));
    }

    private <T extends Task> LoadLog run(TaskHandler<T> handler, Entity entity, T task, boolean dryRun) {
        RunningJob job = start(entity, task, dryRun);
        Unchecked.get(() -> handler.run(task, job));
        return finish(job);
    }

    private RunningJob start(Entity entity, Task task, boolean dryRun) {
        Order order = new Order(openJob(), entity.id(), model.version(), dryRun, task);
        // The load of an erasure finds its key there.
        queue.execute(
                "INSERT INTO model.outbox (job, topic, key, payload) VALUES (?, ?, '', ?)",
                order.job(),
                Topic.JOBS.kafkaName(),
                Json.write(order));
        return new RunningJob(order, model, entity, new JobReporter(order.job(), NO_BUS), new JobLockStore(database));
    }

    private LoadLog finish(RunningJob job) {
        loadStaged(job.entity());
        return messages(job.id(), Topic.LOAD_LOGS, LoadLog.class)
                .filter(log -> log.kind() == LoadLog.Kind.LOAD && log.dryRun() == job.dryRun())
                .collect(MoreCollectors.onlyElement());
    }

    private long openJob() {
        lastJob++;
        database.jdbi()
                .useHandle(handle -> Unchecked.run(() -> TestDatabase.queueJob(handle.getConnection(), lastJob, 0)));
        return lastJob;
    }

    private <T> Stream<T> messages(long job, Topic topic, Class<T> type) {
        return queue
                .list(
                        "SELECT payload FROM cor.outbox WHERE job = ? AND topic = ?",
                        String.class,
                        job,
                        topic.kafkaName())
                .stream()
                .map(payload -> Json.read(payload, type));
    }

    private static void retried(String cause) {
        throw new AssertionError("the work failed, and would be tried again: " + cause);
    }
}
