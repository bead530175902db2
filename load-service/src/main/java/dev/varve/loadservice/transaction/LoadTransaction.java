package dev.varve.loadservice.transaction;

import dev.varve.fold.observation.StagedBatch;
import dev.varve.loadservice.load.LoadFailureStore;
import dev.varve.loadservice.load.WriteProbeStore;
import dev.varve.loadservice.migration.DroppedVersionStore;
import dev.varve.loadservice.table.IndexStore;
import dev.varve.loadservice.table.KeyListStore;
import dev.varve.loadservice.table.RepairQueueTable;
import dev.varve.loadservice.table.RowWriteStore;
import dev.varve.loadservice.table.SchemaStore;
import dev.varve.loadservice.table.UnresolvedReferenceStore;
import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.model.json.Json;
import dev.varve.platform.erasure.KeyQuotes;
import dev.varve.platform.erasure.PlannerStatisticsStore;
import dev.varve.platform.job.JobEndStore;
import dev.varve.platform.outbox.Outbox;
import dev.varve.platform.staging.StagingReader;
import dev.varve.platform.table.EntityTable;
import dev.varve.protocol.message.JobReport;
import dev.varve.protocol.message.LoadLog;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;

/** One load or migration: its locks, its bookkeeping, and its way to the tables. */
public final class LoadTransaction {
    private final Handle handle;
    private final Outbox outbox;
    private final AtomicReference<Model> lastRead;
    private final RepairQueueTable repairs;

    LoadTransaction(Handle handle, Outbox outbox, AtomicReference<Model> lastRead) {
        this.handle = handle;
        this.outbox = outbox;
        this.lastRead = lastRead;
        this.repairs = new RepairQueueTable(handle);
    }

    /** The model that the tables have now. A migration may change any entity that this transaction has not locked. */
    public Model model() {
        Model known = Objects.requireNonNull(lastRead.get());
        Model model = handle.select("SELECT document FROM cor.model WHERE version <> ?", known.version())
                .mapTo(String.class)
                .findOne()
                .map(document -> Json.read(document, Model.class))
                .orElse(known);
        lastRead.set(model);
        return model;
    }

    /** False once its job has ended, or a later apply has overtaken it. */
    public boolean isProposed(int version) {
        return handle.select("SELECT EXISTS (SELECT FROM model.proposed_version WHERE number = ?)", version)
                .mapTo(boolean.class)
                .one();
    }

    /** Waits for any other migration to end. Returns false if that version was attempted before. */
    public boolean claimMigration(int version) {
        return handle.execute("UPDATE cor.model SET attempted = ? WHERE attempted < ?", version, version) == 1;
    }

    /** Leaves the rows of other entities alone, which their loads may have locked. */
    public void saveModel(Model model) {
        handle.createUpdate("""
                        WITH gone AS (DELETE FROM cor.entity WHERE id <> ALL(:ids)),
                             added AS (INSERT INTO cor.entity (id) SELECT unnest(:ids) EXCEPT SELECT id FROM cor.entity)
                        UPDATE cor.model SET version = :version, document = :document""")
                .bindArray(
                        "ids",
                        Integer.class,
                        model.entities().stream().map(Entity::id).toList())
                .bind("version", model.version())
                .bind("document", Json.write(model))
                .execute();
    }

    /** Loads and migrations lock in the order of ids, so none waits for another in a circle. True is exclusive. */
    public void lock(SortedMap<Integer, Boolean> entities) {
        entities.forEach(this::lock);
    }

    /** 0 for an entity that has been deleted. */
    public long loadedBatch(int entity) {
        return number("SELECT loaded_batch FROM cor.entity WHERE id = ?", entity);
    }

    public long lastSurrogateKey(int entity) {
        return number("SELECT last_surrogate_key FROM cor.entity WHERE id = ?", entity);
    }

    public void saveLastSurrogateKey(int entity, long key) {
        handle.execute(
                "UPDATE cor.entity SET last_surrogate_key = ? WHERE id = ? AND last_surrogate_key < ?",
                key,
                entity,
                key);
    }

    public List<StagedBatch> batchesAfter(int entity, long number) {
        return handle.select("""
                        SELECT number, job, kind, scope, dry_run, read, rejected, warnings, state_warnings FROM stg.batches
                        WHERE entity = ? AND number > ? ORDER BY number LIMIT 1000""", entity, number)
                .map((row, context) -> new StagedBatch(
                        row.getLong(1),
                        row.getLong(2),
                        StagedBatch.Kind.valueOf(row.getString(3)),
                        StagedBatch.Scope.valueOf(row.getString(4)),
                        row.getBoolean(5),
                        row.getLong(6),
                        row.getLong(7),
                        List.of((String[]) row.getArray(8).getArray()),
                        List.of((String[]) row.getArray(9).getArray())))
                .list();
    }

    /** The job of the entity's first batch that is not loaded, or 0 if that job has ended. */
    public long nextOpenJob(int entity) {
        return number("""
                SELECT id FROM model.open_jobs WHERE id = (
                    SELECT job FROM stg.batches
                    WHERE entity = %d AND number > (SELECT loaded_batch FROM cor.entity WHERE id = ?)
                    ORDER BY number LIMIT 1)""".formatted(entity), entity);
    }

    public boolean isOpen(long job) {
        return JobEndStore.isOpen(handle, job);
    }

    /** Must be the last step of a transaction that ends the job. It throws if the job was cancelled. */
    public void claimEnd(long job) {
        JobEndStore.claim(handle, job);
    }

    /** What this transaction sees. */
    public KeyListStore reads() {
        return new KeyListStore(handle);
    }

    /** Runs the work on another connection, which sees nothing of what this transaction writes. */
    public void readCommitted(Consumer<KeyListStore> work) {
        try (Handle connection = handle.getJdbi().open()) {
            connection.useTransaction(second -> work.accept(new KeyListStore(second)));
        }
    }

    /** Staging as far as the entity's table shows it. */
    public StagingReader loadedStaging(int entity) {
        return StagingReader.after(handle, entity, loadedBatch(entity));
    }

    /** The entity must be locked. */
    public RowWriteStore writer(EntityTable table) {
        return new RowWriteStore(handle, table, nextUpdateTime(table));
    }

    public IndexStore indexes(EntityTable table) {
        return new IndexStore(handle, table);
    }

    /** Removes the key that the job erases from earlier load logs and from statistics. */
    public void eraseTraces(EntityTable table, long job) {
        outbox.prune(handle);
        // A log from before a rename has another slug.
        String ofEntity = "entity = '%s' OR job IN (SELECT job FROM stg.batches WHERE entity = %d)"
                .formatted(table.entity().slug(), table.entity().id());
        KeyQuotes.ofJob(handle, job).ifPresent(quotes -> quotes.dropFrom(handle, "cor.load_log", "warnings", ofEntity));
        PlannerStatisticsStore.renew(handle, table.name());
        PlannerStatisticsStore.sharedTables(handle, "cor")
                .forEach(shared -> PlannerStatisticsStore.renew(handle, shared));
    }

    public RepairQueueTable repairs() {
        return repairs;
    }

    public DroppedVersionStore droppedVersions(EntityTable table) {
        return new DroppedVersionStore(handle, table);
    }

    public UnresolvedReferenceStore unresolved(EntityTable table) {
        return new UnresolvedReferenceStore(handle, table);
    }

    public SchemaStore schema() {
        return new SchemaStore(handle);
    }

    public LoadFailureStore failures() {
        return new LoadFailureStore(handle);
    }

    public WriteProbeStore probe(EntityTable table) {
        return new WriteProbeStore(handle, table);
    }

    /** Has deferred constraints checked now. Without it, work that is rolled back would never meet them. */
    public void checkConstraints() {
        handle.execute("SET CONSTRAINTS ALL IMMEDIATE; SET CONSTRAINTS ALL DEFERRED");
    }

    /** Marks the batch as loaded if it is a rehearsal, which has no load log, and says whether it is one. */
    public boolean finishRehearsal(int entity, long batch) {
        return handle.execute("""
                        UPDATE cor.entity SET loaded_batch = b.number FROM stg.batches b
                        WHERE id = b.entity AND b.entity = ? AND b.number = ? AND b.rehearsal""", entity, batch) == 1;
    }

    public <T> T rolledBackIf(boolean dryRun, Supplier<T> work) {
        if (!dryRun) {
            return work.get();
        }
        handle.savepoint("dry_run");
        T result = work.get();
        checkConstraints();
        handle.rollbackToSavepoint("dry_run");
        return result;
    }

    /** Marks the log's batches as loaded, and sends it after the commit. */
    public void finish(int entityId, LoadLog log) {
        handle.createUpdate("""
                        WITH loaded AS (UPDATE cor.entity SET loaded_batch = :batch WHERE id = :entityId)
                        INSERT INTO cor.load_log VALUES (
                            :id, :job, :entity, :batch, :modelVersion, :dryRun, :startedAt, :endedAt, :read, :rejected,
                            :inserted, :updated, :removed, :repaired, :unresolved, :warnings,
                            :keysAdded, :keysChanged, :keysDeleted)""")
                .bind("entityId", entityId)
                .bindMethods(log)
                .bindArray("warnings", String.class, log.warnings())
                .execute();
        outbox.add(handle, log, log.job(), log.batch());
    }

    public void send(JobReport report) {
        outbox.add(handle, report, report.job(), null);
    }

    /**
     * The database's clock, but later than every earlier write of the table, even if the clock has stepped back. Under
     * the entity's lock, these times therefore follow the order of commits.
     */
    private long nextUpdateTime(EntityTable table) {
        return number(
                """
                UPDATE cor.entity
                SET last_update = greatest(
                    clock_timestamp() AT TIME ZONE 'UTC',
                    coalesce(last_update, (SELECT max(%s) FROM %s)) + interval '1 microsecond')
                WHERE id = ?
                RETURNING (extract(epoch FROM last_update) * 1000000)::bigint""".formatted(EntityTable.UPDATED, table.name()), table.entity().id());
    }

    private void lock(int id, boolean exclusive) {
        handle.execute(lockStatement(id, exclusive));
    }

    public static String lockStatement(int entity, boolean exclusive) {
        return "SELECT pg_advisory_xact_lock%s(hashtext('varve load'), %d)"
                .formatted(exclusive ? "" : "_shared", entity);
    }

    private long number(String query, int entity) {
        return handle.select(query, entity).mapTo(long.class).findOne().orElse(0L);
    }
}
