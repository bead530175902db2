package dev.varve.importworker.stream.state;

import com.google.common.collect.Lists;
import dev.varve.importworker.staging.ErasedKeyTable;
import dev.varve.mapping.outcome.ErasedKeys;
import dev.varve.platform.database.CopyWriter;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jdbi.v3.core.statement.Query;
import org.jdbi.v3.core.statement.SqlStatement;
import org.jdbi.v3.core.statement.Update;

/**
 * The tables in which one import remembers earlier events, on one connection. A running stream works on the stored
 * tables. A correction works on temporary copies, which replace them when it commits.
 *
 * <p>SQL that is given to this class writes {@code state.} for the schema of a table in {@link #TABLES}, and {@code
 * :import} for the import's id, so that it runs on either.
 */
public final class StateStore implements StateAccess {
    /** The tables that a correction copies and replaces, and that are emptied when the import is removed. */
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

    /** Those of the tables in which a correction looks events up, and whose copies it therefore indexes by event. */
    public static final List<String> TABLES_BY_EVENT =
            List.of("row_key", "heir", "stated_input", "source_row", "joined_row");

    /** A condition that picks the events which {@link #withEvents} binds. */
    public static final String AT_EVENTS =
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

    /** The copies that a correction has made on that connection. */
    public static StateStore copied(Handle handle, int importId) {
        return new StateStore(handle, "pg_temp", importId);
    }

    public boolean isCopy() {
        return schema.equals("pg_temp");
    }

    public Handle handle() {
        return handle;
    }

    /** A correction holds one connection throughout, so its state needs no opening. */
    @Override
    public <T> T read(Function<StateStore, T> reading) {
        return reading.apply(this);
    }

    public ErasedKeys erasedKeys(int entity) {
        return ErasedKeyTable.read(handle, entity);
    }

    /** The import's partitions by id, including those that it no longer reads. */
    public Map<Integer, SourcePartition> partitions() {
        return query("SELECT * FROM stg.lane WHERE import_id = :import")
                .map((row, context) -> SourcePartition.read(row))
                .collectToMap(SourcePartition::id, partition -> partition);
    }

    public Query query(String sql) {
        return handle.createQuery(inSchema(sql)).bind("import", importId);
    }

    /** Also binds {@code :rows}. */
    public Query query(String sql, Collection<UUID> rowIds) {
        return query(sql).bindArray("rows", UUID.class, rowIds);
    }

    public Update update(String sql) {
        return handle.createUpdate(inSchema(sql)).bind("import", importId);
    }

    /** Also binds {@code :rows}. */
    public Update update(String sql, Collection<UUID> rowIds) {
        return update(sql).bindArray("rows", UUID.class, rowIds);
    }

    public PreparedBatch batch(String sql) {
        return handle.prepareBatch(inSchema(sql));
    }

    /** The import's rows of that table that meet the SQL condition, to change their values. */
    public ColumnRewriteStore rewriter(String table, String condition) {
        return new ColumnRewriteStore(handle, schema + "." + table, "import_id = " + importId + " AND " + condition);
    }

    /** Adds rows by COPY. It writes {@code import_id} itself, and {@code fields} must write the {@code columns}. */
    public <T> void copy(String table, String columns, Collection<T> rows, BiConsumer<T, CopyWriter> fields) {
        if (!rows.isEmpty()) {
            CopyWriter.copy(
                    handle,
                    "%s.%s (import_id, %s)".formatted(schema, table, columns),
                    copy -> rows.forEach(row -> fields.accept(row, copy.row().integer(importId))));
        }
    }

    /** Deletes a table's entries of those events. */
    public void remove(String table, Collection<EventId> events) {
        if (!events.isEmpty()) {
            withEvents(update("DELETE FROM state." + table + " WHERE import_id = :import AND " + AT_EVENTS), events)
                    .execute();
        }
    }

    /** Deletes entries from a table that is indexed by source row. Each is known by its row and its event. */
    public <T> void remove(String table, List<T> entries, Function<T, UUID> rowId, Function<T, EventId> event) {
        if (!entries.isEmpty()) {
            String sql = """
                    DELETE FROM state.%s t USING unnest(:rows::uuid[], :lanes::int[], :offsets::bigint[]) AS gone (row_id, lane, "offset")
                    WHERE import_id = :import AND (t.row_id, t.lane, t."offset") = (gone.row_id, gone.lane, gone."offset")""";
            withEvents(
                            update(sql.formatted(table), Lists.transform(entries, rowId::apply)),
                            Lists.transform(entries, event::apply))
                    .execute();
        }
    }

    /** Deletes all of the import's entries from those tables. */
    public void clear(List<String> tables) {
        tables.forEach(table -> update("DELETE FROM state." + table + " WHERE import_id = :import")
                .execute());
    }

    /** Binds {@code :lanes} and {@code :offsets}. */
    public static <S extends SqlStatement<S>> S withEvents(S statement, Collection<EventId> events) {
        return statement
                .bindArray(
                        "lanes",
                        Integer.class,
                        events.stream().map(EventId::partitionId).toList())
                .bindArray(
                        "offsets",
                        Long.class,
                        events.stream().map(EventId::offset).toList());
    }

    private String inSchema(String sql) {
        return sql.replace("state.", schema + ".");
    }
}
