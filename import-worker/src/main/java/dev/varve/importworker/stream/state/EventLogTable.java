package dev.varve.importworker.stream.state;

import com.google.common.collect.Lists;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.Origin;
import dev.varve.platform.database.CopyWriter;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jdbi.v3.core.statement.Query;

/**
 * Access to a table that keeps events by source row: {@code row_key}, {@code stated_input} or {@code source_row}. All
 * have the columns of an {@link EventHeader} and an index on {@code row_id}. They differ in what else they keep of an
 * event, and each method's {@code columns} are those further columns.
 */
public record EventLogTable(StateStore state, String name) {
    public static final String HEADER_COLUMNS = "lane, \"offset\", kind, micros, position, lifts, digest, origin";

    public <E extends RowEvent> void add(String columns, Collection<E> events, BiConsumer<E, CopyWriter> fields) {
        state.copy(
                name,
                HEADER_COLUMNS + ", row_id, " + columns,
                events,
                (event, copy) ->
                        fields.accept(event, writeHeader(event.header(), copy).uuid(event.rowId())));
    }

    public <E extends RowEvent> void remove(List<E> events) {
        state.remove(name, events, RowEvent::rowId, RowEvent::eventId);
    }

    /** Passes all events of those rows to {@code use}. It fetches {@code atATime} of them at once. */
    public <E> void forEach(
            String columns, Collection<UUID> rowIds, int atATime, RowMapper<E> mapper, Consumer<E> use) {
        // The driver fetches in parts only inside a transaction.
        state.handle()
                .useTransaction(transaction -> state.query(select(columns), rowIds)
                        .setFetchSize(atATime)
                        .map(mapper)
                        .forEach(use));
    }

    /** Reads those events again, with other columns. One that has been erased meanwhile is missing. */
    public <E> List<E> reread(String columns, List<? extends RowEvent> events, RowMapper<E> mapper) {
        if (events.isEmpty()) {
            return List.of();
        }
        // IS TRUE makes PostgreSQL look each entry up in a hash table, however few events it expects.
        Query query = state.query(
                select(columns) + " AND (" + StateStore.AT_EVENTS + ") IS TRUE",
                events.stream().map(RowEvent::rowId).collect(Collectors.toSet()));
        return StateStore.withEvents(query, Lists.transform(events, RowEvent::eventId))
                .map(mapper)
                .list();
    }

    /** Writes the {@link #HEADER_COLUMNS}. */
    public static CopyWriter writeHeader(EventHeader header, CopyWriter copy) {
        return copy.integer(header.partitionId())
                .bigint(header.offset())
                .smallint(header.kind().code())
                .bigint(header.time())
                .bytea(header.position())
                .bool(header.lifts())
                .uuid(header.digest())
                .bytea(Origin.toBytes(header.origin()));
    }

    public static EventHeader header(ResultSet row) throws SQLException {
        return new EventHeader(
                row.getInt("lane"),
                row.getLong("offset"),
                Observation.Kind.of(row.getShort("kind")),
                row.getLong("micros"),
                row.getBytes("position"),
                row.getBoolean("lifts"),
                row.getObject("digest", UUID.class),
                Origin.fromBytes(row.getBytes("origin")));
    }

    public static EventId eventId(ResultSet row) throws SQLException {
        return new EventId(row.getInt("lane"), row.getLong("offset"));
    }

    private String select(String columns) {
        return "SELECT %s, row_id, %s FROM state.%s WHERE import_id = :import AND row_id = ANY(:rows)"
                .formatted(HEADER_COLUMNS, columns, name);
    }
}
