package dev.varve.importworker.stream.state;

import dev.varve.fold.memory.MemoryBudget;
import dev.varve.fold.observation.RowLayout;
import dev.varve.fold.timeline.Statement;
import dev.varve.fold.timeline.Timeline;
import dev.varve.importworker.staging.ErasedKeyTable;
import dev.varve.importworker.staging.RespellingImportTable;
import dev.varve.mapping.outcome.ErasedKeys;
import dev.varve.model.Entity;
import dev.varve.platform.database.CopyWriter;
import dev.varve.platform.staging.StagingReader;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jdbi.v3.core.statement.Query;
import org.jdbi.v3.core.statement.SqlStatement;
import org.jdbi.v3.core.statement.Update;

/** What one import remembers of earlier events: the stored tables, or the copy that a correction works on. */
public final class StateStore {
    public static final List<String> TABLES = List.of(
            "row_key",
            "heir",
            "stated_input",
            "source_row",
            "row_link",
            "changed_row",
            "joined_row",
            "erased_row",
            "snapshot_run",
            "partnerless_row",
            "state_warning");

    public static final String AT_SLOTS =
            "(lane, \"offset\") IN (SELECT * FROM unnest(:lanes::int[], :offsets::bigint[]))";

    private final Handle handle;
    private final String schema;
    private final int importId;

    private StateStore(Handle handle, String schema, int importId) {
        this.handle = handle;
        this.schema = schema;
        this.importId = importId;
    }

    public static StateStore stored(Handle handle, int importId) {
        return new StateStore(handle, "stg", importId);
    }

    public static StateStore copied(Handle handle, int importId) {
        return new StateStore(handle, "pg_temp", importId);
    }

    public ErasedKeys forgotten(int entity) {
        return ErasedKeyTable.read(handle, entity);
    }

    public void noteRespelledIntegers() {
        RespellingImportTable.add(handle, importId);
    }

    /** By id, with those that are no longer read. */
    public Map<Integer, SourcePartition> lanes() {
        return query(
                        "SELECT id, topic, topic_id, partition, next_offset, end_offset, diverged FROM stg.lane WHERE import_id = :import")
                .map((row, context) -> SourcePartition.read(row, 1))
                .collectToMap(SourcePartition::id, lane -> lane);
    }

    /** Hands on what any import has said of each of those keys so far. The list is to be walked in order. */
    public void forEachPast(Entity entity, List<String> keys, BiConsumer<String, List<Statement>> use) {
        StagingReader staging = StagingReader.latest(handle, entity.id());
        Timeline timeline = staging.timeline(new RowLayout(entity));
        MemoryBudget.inParts(
                keys,
                key -> MemoryBudget.describe(entity, key),
                (some, budget) -> staging.observations(some, 0, budget)
                        .forEach((key, observations) -> use.accept(key, timeline.of(observations))));
    }

    /** Whether this is the copy that a correction works on. */
    boolean isCopy() {
        return schema.equals("pg_temp");
    }

    /** A relation of the rejects that stand now, which a correction has partly withdrawn and partly added to. */
    public String rejects() {
        return !isCopy() ? "stg.reject" : """
                (SELECT * FROM stg.reject r
                 WHERE NOT EXISTS (SELECT FROM pg_temp.withdrawn w WHERE w.lane = r.lane AND w.position = r.position)
                 UNION ALL SELECT * FROM pg_temp.reject)""";
    }

    public Handle handle() {
        return handle;
    }

    /** In the SQL, {@code memory.} stands for the tables' schema and {@code :import} for the import. */
    public Query query(String sql) {
        return handle.createQuery(inSchema(sql)).bind("import", importId);
    }

    /** Those columns of a table's entries of those rows. */
    public Query entries(String table, String columns, Collection<UUID> rows) {
        return withRows(
                query("SELECT %s FROM memory.%s WHERE import_id = :import AND row_id = ANY(:rows)"
                        .formatted(columns, table)),
                rows);
    }

    /** Hands on a query's results as they are fetched, so many at a time. The driver does so only in a transaction. */
    public <T> void forEach(Query query, int atATime, RowMapper<T> mapper, Consumer<T> use) {
        handle.useTransaction(
                transaction -> query.setFetchSize(atATime).map(mapper).forEach(use));
    }

    /** Those columns of the entries of those rows at those slots. The tables are indexed by row. */
    public Query entriesAt(String table, String columns, Collection<UUID> rows, Collection<EventId> slots) {
        // IS TRUE makes PostgreSQL look each entry up in a hash table, however few slots it expects.
        String sql = "SELECT %s FROM memory.%s WHERE import_id = :import AND row_id = ANY(:rows) AND (%s) IS TRUE";
        return withSlots(withRows(query(sql.formatted(columns, table, AT_SLOTS)), Set.copyOf(rows)), slots);
    }

    public Update update(String sql) {
        return handle.createUpdate(inSchema(sql)).bind("import", importId);
    }

    public PreparedBatch batch(String sql) {
        return handle.prepareBatch(inSchema(sql));
    }

    /** {@code columns} are those after {@code import_id}. */
    public <T> void copy(String table, String columns, Collection<T> rows, BiConsumer<T, CopyWriter> fields) {
        if (!rows.isEmpty()) {
            CopyWriter.copy(
                    handle,
                    "%s.%s (import_id, %s)".formatted(schema, table, columns),
                    copy -> rows.forEach(row -> fields.accept(row, copy.row().integer(importId))));
        }
    }

    /** Deletes a table's entries of those rows at those slots, which go in pairs. */
    public void remove(String table, List<UUID> rows, List<EventId> slots) {
        if (!rows.isEmpty()) {
            withSlots(withRows(update("""
                            DELETE FROM memory.%s t
                            USING unnest(:rows::uuid[], :lanes::int[], :offsets::bigint[]) AS gone (row_id, lane, "offset")
                            WHERE import_id = :import
                              AND (t.row_id, t.lane, t."offset") = (gone.row_id, gone.lane, gone."offset")""".formatted(table)), rows), slots).execute();
        }
    }

    public void remove(String table, Collection<EventId> slots) {
        if (!slots.isEmpty()) {
            withSlots(update("DELETE FROM memory." + table + " WHERE import_id = :import AND " + AT_SLOTS), slots)
                    .execute();
        }
    }

    public void clear(List<String> tables) {
        tables.forEach(table -> update("DELETE FROM memory." + table + " WHERE import_id = :import")
                .execute());
    }

    /** Binds {@code :rows}. */
    public static <S extends SqlStatement<S>> S withRows(S statement, Collection<UUID> rows) {
        return statement.bindArray("rows", UUID.class, rows);
    }

    /** Binds {@code :lanes} and {@code :offsets}. */
    public static <S extends SqlStatement<S>> S withSlots(S statement, Collection<EventId> slots) {
        return statement
                .bindArray(
                        "lanes",
                        Integer.class,
                        slots.stream().map(EventId::partitionId).toList())
                .bindArray(
                        "offsets",
                        Long.class,
                        slots.stream().map(EventId::offset).toList());
    }

    private String inSchema(String sql) {
        return sql.replace("memory.", schema + ".");
    }
}
