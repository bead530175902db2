package dev.varve.modelservice.search;

import static java.util.stream.Collectors.joining;

import dev.varve.fold.schema.Column;
import dev.varve.model.Entity;
import dev.varve.model.Property;
import dev.varve.modelservice.database.ModelDatabase;
import dev.varve.modelservice.model.KeyArguments;
import dev.varve.platform.table.EntityTable;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.result.ResultIterable;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLState;

/** Reads the rows of one query, through the same views and functions that users query. */
final class FoundRowStore implements KeyRanges {
    private static final int STRETCH_ROWS = 5000;
    private static final int FETCH_ROWS = 100;
    private static final Duration LONGEST_STALL = Duration.ofMinutes(2);

    /** The columns that {@link #selectList} has before the references and the properties. */
    private static final int VERSION_COLUMNS = 4;

    private final ModelDatabase database;
    private final EntityTable table;
    private final Entity entity;
    private final RowQuery query;
    private final RowConditions conditions;
    private final String keys;

    FoundRowStore(ModelDatabase database, EntityTable table, RowQuery query) {
        this.database = database;
        this.table = table;
        this.query = query;
        entity = table.entity();
        keys = EntityTable.columns(entity.keys());
        conditions = conditions(database, table, query);
    }

    static RowConditions conditions(ModelDatabase database, EntityTable table, RowQuery query) {
        return new RowConditions(
                table, query, text -> database.one("SELECT " + RowConditions.folded("?::text"), String.class, text));
    }

    /** Has PostgreSQL end the transaction if its client takes no rows for long. */
    static void limitStalls(Handle transaction) {
        transaction.execute("SET LOCAL idle_in_transaction_session_timeout = " + LONGEST_STALL.toMillis());
    }

    /** Walks on until it has enough rows, however long that takes. */
    List<FoundRow> list(List<String> after, int limit) {
        return database.jdbi()
                .withHandle(handle -> rows(handle, walkSql(after, List.of(), limit), after, List.of())
                        .list());
    }

    /**
     * Hands on all rows as they were at one moment, since one statement reads them. So a connection and a reader's lock on
     * the table are held while the consumer works. PostgreSQL takes both back from a consumer that stalls.
     */
    void forEach(Consumer<FoundRow> consumer) {
        List<String> none = List.of();
        database.jdbi().useTransaction(handle -> {
            limitStalls(handle);
            followIndex(handle);
            statement(handle, walkSql(none, none, Long.MAX_VALUE), none, none)
                    .setFetchSize(FETCH_ROWS)
                    .map((row, context) -> row(row))
                    .forEach(consumer);
        });
    }

    @Override
    public List<String> stretchEnd(List<String> after) {
        return inTime(handle -> stretchEnd(handle, after));
    }

    @Override
    public List<FoundRow> walk(List<String> after, List<String> upTo, int limit) {
        return inTime(handle -> {
            followIndex(handle);
            return rows(handle, walkSql(after, upTo, limit), after, upTo).list();
        });
    }

    /**
     * {@code OFFSET 0} hides the order and the limit from the planner, which would else walk the index in the hope of
     * early matches. If the table stores no ends, its views sort it all to find them. Words are rare enough to be
     * looked for in the table itself then, with a look at the view for each key that has them.
     */
    @Override
    public List<FoundRow> scan(List<String> after, int limit) {
        boolean bypassView = !table.schema().storesEnd() && !query.words().isEmpty() && entity.historized();
        String candidateKeys = eachKeyPart(part -> "candidate." + EntityTable.column(part));
        String sql = """
                SELECT found.*
                FROM (SELECT DISTINCT %1$s FROM (SELECT %1$s FROM %2$s WHERE %3$s AND %4$s OFFSET 0) matching
                      ORDER BY %1$s) candidate,
                     LATERAL (SELECT %5$s FROM %6$s WHERE (%1$s) = (%7$s) AND %4$s ORDER BY %8$s LIMIT 1) found
                ORDER BY %7$s LIMIT %9$d""".formatted(
                        keys,
                        bypassView ? table.name() : conditions.relation(),
                        range(after, List.of()),
                        conditions.match(),
                        selectList(),
                        conditions.relation(),
                        candidateKeys,
                        order(),
                        limit);
        return inTime(handle -> {
            // The planner can't know that few rows match, and would shun the cost of gathering many.
            handle.execute("SET LOCAL parallel_tuple_cost = 0");
            return rows(handle, sql, after, List.of()).list();
        });
    }

    private List<String> stretchEnd(Handle handle, List<String> after) {
        followIndex(handle);
        String sql = "SELECT ARRAY[%s] FROM (SELECT %s FROM %s WHERE %s ORDER BY %2$s OFFSET %d LIMIT 1) last"
                .formatted(
                        eachKeyPart(part -> EntityTable.column(part) + "::text"),
                        keys,
                        table.name(),
                        range(after, List.of()),
                        STRETCH_ROWS);
        return bindKey(handle.createQuery(sql), "after", after)
                .map((row, context) -> List.of((String[]) row.getArray(1).getArray()))
                .findOne()
                .orElse(List.of());
    }

    /**
     * Holds for the rest of the transaction. The planner sizes a range of keys by their first part alone, and might read
     * the whole table for each stretch.
     */
    private static void followIndex(Handle handle) {
        handle.execute("SET LOCAL enable_seqscan = off");
    }

    private String walkSql(List<String> after, List<String> upTo, long limit) {
        return "SELECT %s %s FROM %s WHERE %s AND %s ORDER BY %s LIMIT %d"
                .formatted(
                        query.earlier() ? "DISTINCT ON (" + keys + ")" : "",
                        selectList(),
                        conditions.relation(),
                        range(after, upTo),
                        conditions.match(),
                        order(),
                        limit);
    }

    private String order() {
        return query.earlier() && entity.historized() ? keys + ", " + Column.VALID_FROM + " DESC" : keys;
    }

    private String range(List<String> after, List<String> upTo) {
        return (after.isEmpty() ? "true" : "(" + keys + ") > (" + keyArguments("after") + ")")
                + (upTo.isEmpty() ? "" : " AND (" + keys + ") <= (" + keyArguments("upTo") + ")");
    }

    private String keyArguments(String name) {
        return eachKeyPart(part ->
                "CAST(:%s%d AS %s)".formatted(name, entity.keys().indexOf(part), EntityTable.type(part.type())));
    }

    private String eachKeyPart(Function<Property, String> sql) {
        return entity.keys().stream().map(sql).collect(joining(", "));
    }

    /** The labels have a prefix that no property can have, so that ORDER BY means the typed columns. */
    private String selectList() {
        List<String> columns = new ArrayList<>(List.of(
                table.surrogateKey(),
                (entity.historized() ? Column.VALID_FROM : "NULL") + "::text",
                (entity.historized() ? Column.VALID_TO : "NULL") + "::text",
                Column.DELETED));
        entity.relationships().forEach(relationship -> columns.add(EntityTable.column(relationship)));
        entity.properties().forEach(property -> columns.add(EntityTable.column(property) + "::text"));
        return IntStream.range(0, columns.size())
                .mapToObj(index -> columns.get(index) + " AS bg_" + index)
                .collect(joining(", "));
    }

    private FoundRow row(ResultSet row) throws SQLException {
        int column = VERSION_COLUMNS;
        List<Long> references = new ArrayList<>();
        while (references.size() < entity.relationships().size()) {
            references.add(row.getLong(++column));
        }
        Map<String, @Nullable String> values = new LinkedHashMap<>();
        for (Property property : entity.properties()) {
            values.put(property.name(), row.getString(++column));
        }
        return new FoundRow(
                row.getLong(1),
                KeyArguments.of(entity, values),
                row.getString(2),
                row.getString(3),
                row.getBoolean(4),
                values,
                references);
    }

    private ResultIterable<FoundRow> rows(Handle handle, String sql, List<String> after, List<String> upTo) {
        return statement(handle, sql, after, upTo).map((row, context) -> row(row));
    }

    private Query statement(Handle handle, String sql, List<String> after, List<String> upTo) {
        return bindKey(bindKey(handle.createQuery(sql).bindMap(conditions.arguments()), "after", after), "upTo", upTo);
    }

    static Query bindKey(Query statement, String name, List<String> key) {
        for (int part = 0; part < key.size(); part++) {
            statement.bind(name + part, key.get(part));
        }
        return statement;
    }

    /** The limit also ends a wait for a lock. */
    private <T> T inTime(Function<Handle, T> reading) {
        try {
            return database.jdbi().inTransaction(handle -> {
                handle.execute("SET LOCAL statement_timeout = " + PATIENCE.toMillis());
                handle.execute("SET LOCAL plan_cache_mode = force_custom_plan");
                return reading.apply(handle);
            });
        } catch (JdbiException e) {
            if (e.getCause() instanceof SQLException cause
                    && PSQLState.QUERY_CANCELED.getState().equals(cause.getSQLState())) {
                throw new TooSlow();
            }
            throw e;
        }
    }
}
