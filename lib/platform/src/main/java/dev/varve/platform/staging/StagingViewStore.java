package dev.varve.platform.staging;

import com.google.common.collect.Sets;
import dev.varve.fold.memory.MemoryBudget;
import dev.varve.fold.observation.FileJob;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.Origin;
import dev.varve.fold.observation.RowLayout;
import dev.varve.fold.observation.SnapshotWindow;
import dev.varve.fold.observation.StagedProperty;
import dev.varve.fold.observation.Truncation;
import dev.varve.fold.refold.ObservationSource;
import dev.varve.fold.timeline.Timeline;
import dev.varve.model.Entity;
import dev.varve.model.Property;
import dev.varve.model.retype.StagedValues;
import dev.varve.platform.database.CopyReader;
import dev.varve.platform.database.Databases;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;
import org.jdbi.v3.core.statement.StatementContext;

/**
 * Reads an entity's staging as it stood after one of its batches, through the import worker's views. The batches of dry
 * runs are hidden, except from their own load.
 */
public final class StagingViewStore implements ObservationSource {
    public static final String TRUNCATION_COLUMNS = "import_id, micros, lane, \"offset\", position, origin, snapshot";

    private static final String VISIBLE = "batch <= :upTo AND batch <> ALL(:hidden)";

    private final Handle handle;
    private final int entity;
    private final long upTo;
    private final List<Long> hidden;
    private final Set<String> leftOut = new HashSet<>();
    private String onlyEvents = "";
    private long firstUnloaded = Long.MAX_VALUE;

    /** Where an event lies in its import's topics. */
    public record EventPlace(int partition, long offset) {}

    private StagingViewStore(Handle handle, int entity, long upTo, long loading) {
        this.handle = handle;
        this.entity = entity;
        this.upTo = upTo;
        this.hidden = upTo == 0
                ? List.of()
                : handle.select(
                                "SELECT number FROM stg.batches WHERE entity = ? AND dry_run AND number <> ?",
                                entity,
                                loading)
                        .mapTo(long.class)
                        .list();
    }

    /** With every batch that is staged now, loaded or not. */
    public static StagingViewStore latest(Handle handle, int entity) {
        return after(
                handle,
                entity,
                handle.select("SELECT last_batch FROM stg.entities WHERE id = ?", entity)
                        .mapTo(long.class)
                        .findOne()
                        .orElse(0L));
    }

    public static StagingViewStore after(Handle handle, int entity, long batch) {
        return new StagingViewStore(handle, entity, batch, 0);
    }

    /** Staging as the load of that batch sees it: with the batch, even if it is a dry run. */
    public static StagingViewStore loading(Handle handle, int entity, long batch) {
        return new StagingViewStore(handle, entity, batch, batch);
    }

    /** From now on, its timelines are {@linkplain Timeline#loading for the load} of this and later batches. */
    public StagingViewStore unloadedFrom(long firstBatch) {
        firstUnloaded = firstBatch;
        return this;
    }

    public long lastBatch() {
        return upTo;
    }

    @Override
    public Timeline timeline(RowLayout layout) {
        return upTo == 0
                ? new Timeline(layout, List.of(), List.of())
                : new Timeline(layout, fileJobs(), truncations(), withheld -> table().valuesOf(withheld))
                        .loading(firstUnloaded);
    }

    /** From now on {@link #observations} finds none for those keys, as if they were erased. */
    public void leaveOut(Collection<String> keys) {
        leftOut.addAll(keys);
    }

    /** The events that this and later batches have staged for the key, oldest first. */
    public List<EventPlace> eventsSince(long firstBatch, String key) {
        return handle.select("""
                        SELECT lane AS partition, "offset" FROM %s WHERE key = ? AND lane <> 0 AND batch BETWEEN ? AND ?
                        GROUP BY lane, "offset" ORDER BY min(micros), "offset\"""".formatted(view()), key, firstBatch, upTo)
                .mapTo(EventPlace.class)
                .list();
    }

    /** From now on, hides all events that this and later batches have staged, except those. */
    public StagingViewStore withOnlyEvents(long firstBatch, List<EventPlace> events) {
        onlyEvents = events.stream()
                .map(event -> ", (%d, %d)".formatted(event.partition(), event.offset()))
                .collect(Collectors.joining(
                        "", "batch < " + firstBatch + " OR lane = 0 OR (lane, \"offset\") IN (VALUES (0, 0)", ")"));
        return this;
    }

    @Override
    public Map<String, List<Observation>> observations(Collection<String> keys, long after, MemoryBudget budget) {
        Map<String, List<Observation>> found = new LinkedHashMap<>(2 * keys.size());
        keys.forEach(key -> found.put(key, new ArrayList<>(2)));
        if (upTo > 0 && !keys.isEmpty()) {
            table().read(leftOut.isEmpty() ? keys : Sets.difference(found.keySet(), leftOut), after, budget, found);
        }
        return found;
    }

    /** The next keys in byte order, from the first if {@code last} is absent. Some may have no versions. */
    public List<String> keysAfter(Optional<String> last, int limit) {
        if (upTo == 0) {
            return List.of();
        }
        return handle.createQuery("SELECT DISTINCT key FROM %s WHERE key %s :last ORDER BY key LIMIT :limit"
                        .formatted(view(), last.isPresent() ? ">" : ">="))
                .bind("last", last.orElse(""))
                .bind("limit", limit)
                .mapTo(String.class)
                .list();
    }

    /** A query of the key of every observation; empty while staging may have no table yet. */
    public Optional<String> keysQuery() {
        return upTo == 0 ? Optional.empty() : Optional.of("SELECT key FROM " + view());
    }

    /** A query of each key that the batches up to the last have staged. There must be such a batch. */
    public String distinctKeysQuery() {
        return "SELECT DISTINCT key FROM %s WHERE batch <= %d".formatted(view(), upTo);
    }

    /**
     * The observations of a first batch whose scope is {@code SOLE}. They come as they lie in the table,
     * which is their file's order. It needs a transaction, and takes up its connection until {@code use} returns.
     */
    public void scanFirstBatch(Consumer<Iterator<Observation>> use) {
        handle.execute("SET LOCAL synchronize_seqscans = off");
        handle.execute("SET LOCAL max_parallel_workers_per_gather = 0");
        String query = "SELECT key, import_id, kind, \"offset\", \"values\" FROM %s WHERE batch = 1".formatted(view());
        try (CopyReader copy = new CopyReader(handle, query)) {
            use.accept(copy.rows(() -> Observation.ofFileRow(
                    copy.text(),
                    1,
                    copy.integer(),
                    Observation.Kind.of(copy.smallint()),
                    null,
                    copy.bigint(),
                    null,
                    copy.bytea())));
        }
    }

    /**
     * The property's values in all observations that can still count, so not in an undone correction, nor in an undone file unless later exports build
     * on it. A key's values are those of every observation, since a refold of all keys looks each of them up.
     */
    public StagedValues values(Entity definition, Property property) {
        if (upTo == 0) {
            return StagedValues.NONE;
        }
        String ignored = Stream.concat(
                        Stream.concat(hidden.stream(), undoneCorrections().stream()),
                        fileJobs().stream()
                                .filter(job -> job.undone() && !job.chained())
                                .map(FileJob::batch))
                .map(String::valueOf)
                .collect(Collectors.joining(",", "'{", "}'::bigint[]"));
        String query =
                property.key() ? "SELECT key, import_id, NULL::bytea FROM " + view() : """
                        SELECT key, import_id, "values" FROM %s
                        WHERE "values" IS NOT NULL AND batch <> ALL(%s) ORDER BY key""".formatted(view(), ignored);
        StagedProperty staged = new StagedProperty(definition, property);
        return use -> {
            try (CopyReader copy = new CopyReader(handle, query)) {
                copy.rows(() -> staged.of(copy.text(), copy.integer(), copy.bytea()))
                        .forEachRemaining(use);
            }
        };
    }

    /** The batches of the corrections of periods that have been undone. */
    private List<Long> undoneCorrections() {
        return query("""
                        SELECT batch FROM stg.corrections
                        WHERE entity = :entity AND batch IN (SELECT target FROM stg.undos WHERE entity = :entity AND %s)""".formatted(VISIBLE))
                .bind("entity", entity)
                .mapTo(long.class)
                .list();
    }

    /** The highest surrogate key that an adopted table brought, or 0. */
    public long highestAdoptedKey() {
        return query("SELECT coalesce(max(\"offset\"), 0) FROM %s WHERE kind = :kind AND %s".formatted(view(), VISIBLE))
                .bind("kind", Observation.Kind.ADOPTED.code())
                .mapTo(long.class)
                .one();
    }

    public List<FileJob> fileJobs() {
        return query("""
                        SELECT batch, job, import_id, micros AS time, mode, clear, chained,
                               batch IN (SELECT target FROM stg.undos WHERE entity = :entity AND %1$s) AS undone,
                               ignores_listings AND NOT EXISTS (
                                   SELECT FROM (SELECT number AS batch FROM stg.batches
                                                WHERE entity = :entity AND kind = 'CLEAR_UPGRADE') upgrades
                                   WHERE %1$s) AS ignores_listings
                        FROM stg.file_jobs WHERE entity = :entity AND %1$s ORDER BY batch""".formatted(VISIBLE))
                .bind("entity", entity)
                .mapTo(FileJob.class)
                .list();
    }

    public List<Truncation> truncations() {
        return query("""
                        SELECT %s FROM (
                            SELECT DISTINCT ON (lane, "offset") * FROM stg.truncations WHERE entity = :entity AND %s
                            ORDER BY lane, "offset", batch DESC) latest
                        WHERE NOT withdrawn""".formatted(TRUNCATION_COLUMNS, VISIBLE))
                .bind("entity", entity)
                .map(StagingViewStore::truncation)
                .list();
    }

    /** Reads a row of {@link #TRUNCATION_COLUMNS}. */
    public static Truncation truncation(ResultSet row, StatementContext context) throws SQLException {
        return new Truncation(
                row.getInt("import_id"),
                row.getLong("micros"),
                row.getInt("lane"),
                row.getLong("offset"),
                row.getBytes("position"),
                Origin.fromBytes(row.getBytes("origin")),
                SnapshotWindow.fromBytes(row.getBytes("snapshot")));
    }

    private Query query(String sql) {
        return Databases.binary(handle.createQuery(sql)).bind("upTo", upTo).bindArray("hidden", Long.class, hidden);
    }

    private String view() {
        String all = "stg.observations_" + entity;
        return onlyEvents.isEmpty() ? all : "(SELECT * FROM %s WHERE %s) observations".formatted(all, onlyEvents);
    }

    private ObservationTable table() {
        return new ObservationTable(handle, view(), sql -> query(sql + " AND " + VISIBLE));
    }
}
