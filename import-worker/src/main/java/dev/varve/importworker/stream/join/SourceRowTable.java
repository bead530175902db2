package dev.varve.importworker.stream.join;

import com.google.common.collect.Lists;
import dev.varve.events.EventRow;
import dev.varve.fold.memory.WindowedList;
import dev.varve.importworker.stream.state.EventHeader;
import dev.varve.importworker.stream.state.EventId;
import dev.varve.importworker.stream.state.EventLogTable;
import dev.varve.importworker.stream.state.RowEvent;
import dev.varve.importworker.stream.state.StateStore;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.commons.codec.digest.DigestUtils;
import org.jdbi.v3.core.statement.Query;
import org.jdbi.v3.core.statement.StatementContext;
import org.jspecify.annotations.Nullable;

/** Stores the events of a join's sides, and which of their rows wait to be joined again. */
public final class SourceRowTable {
    private static final String COLUMNS = "side, heir_of, body";
    private static final int SIZES_AT_A_TIME = 500;

    private final StateStore state;
    private final EventLogTable log;

    public SourceRowTable(StateStore state) {
        this.state = state;
        this.log = new EventLogTable(state, "source_row");
    }

    /**
     * One event of one side.
     *
     * @param body the row, unless the event deletes it; for a complete snapshot, its {@link SnapshotWindow}
     */
    @SuppressWarnings("ArrayRecordComponent") // never compared as a whole
    record Entry(
            EventHeader header,
            UUID rowId,
            String side,
            @Nullable UUID formerRowId,
            byte @Nullable [] body) implements RowEvent {}

    /**
     * Stores the events, except those from before their row was erased. It marks their rows as changed, and also the
     * rows that those became under later primary keys.
     */
    void add(List<Entry> events) {
        Map<UUID, Long> erasedUntil = state.query(
                        "SELECT row_id, micros FROM state.erased_row WHERE import_id = :import AND row_id = ANY(:rows)",
                        Lists.transform(events, Entry::rowId))
                .map((row, context) -> Map.entry(row.getObject("row_id", UUID.class), row.getLong("micros")))
                .collectToMap(Map.Entry::getKey, Map.Entry::getValue);
        List<Entry> kept = events.stream()
                .filter(event -> event.header().time() > erasedUntil.getOrDefault(event.rowId(), Long.MIN_VALUE))
                .toList();
        log.add(
                COLUMNS,
                kept,
                (event, copy) ->
                        copy.text(event.side()).uuid(event.formerRowId()).bytea(event.body()));
        state.update("""
                WITH RECURSIVE line (side, row_id) AS (
                    SELECT * FROM unnest(:sides::text[], :rows::uuid[])
                    UNION
                    SELECT s.side, s.row_id FROM line JOIN state.source_row s ON s.heir_of = line.row_id)
                INSERT INTO state.changed_row SELECT :import, side, row_id FROM line ON CONFLICT DO NOTHING""", Lists.transform(kept, Entry::rowId))
                .bindArray("sides", String.class, Lists.transform(kept, Entry::side))
                .execute();
    }

    /** Passes the events of those rows to {@code use}. It fetches only some megabytes of them at once. */
    void forEach(Collection<UUID> rowIds, Consumer<Entry> use) {
        int widest = state.query("""
                SELECT coalesce(max(octet_length(body)), 0) FROM state.source_row
                WHERE import_id = :import AND row_id = ANY(:rows)""", rowIds).mapTo(int.class).one();
        log.forEach(COLUMNS, rowIds, 1 + WindowedList.WINDOW_BYTES / (200 + widest), SourceRowTable::entry, use);
    }

    /** Removes those events, which a correction reads again, and marks their rows as changed. */
    public void remove(Collection<EventId> events) {
        String sql = """
                WITH gone AS (DELETE FROM state.source_row WHERE import_id = :import AND %s RETURNING side, row_id)
                INSERT INTO state.changed_row SELECT DISTINCT :import, side, row_id FROM gone ON CONFLICT DO NOTHING""";
        StateStore.withEvents(state.update(sql.formatted(StateStore.AT_EVENTS)), events)
                .execute();
    }

    /** Changes the kept rows of a side. The function must leave its own results as they are. */
    public void rewrite(String side, UnaryOperator<EventRow> change) {
        // The digest keeps the side's name, which is a user's text, out of the SQL.
        state.rewriter("source_row", "md5(side) = '" + DigestUtils.md5Hex(side) + "'")
                .rewrite(
                        "body",
                        byte[].class,
                        body -> change.apply(EventRow.fromBytes(body)).toBytes());
    }

    void markAllChanged(String side) {
        state.update("""
                INSERT INTO state.changed_row
                SELECT DISTINCT import_id, side, row_id FROM state.source_row WHERE import_id = :import AND side = :side
                ON CONFLICT DO NOTHING""").bind("side", side).execute();
    }

    /** The side's next changed rows: at most {@code limit}, and no more once their events take {@code bytes} of memory. */
    List<UUID> changed(String side, int limit, long bytes) {
        Query sized = state.query("""
                SELECT row_id, (SELECT coalesce(sum(:each + coalesce(octet_length(body), 0)), 0)
                                FROM state.source_row s WHERE s.row_id = c.row_id) AS bytes
                FROM state.changed_row c WHERE import_id = :import AND side = :side ORDER BY row_id LIMIT :limit""")
                .bind("each", RowSpillBuffer.EVENT_BYTES)
                .bind("side", side)
                .bind("limit", limit)
                .setFetchSize(SIZES_AT_A_TIME);
        return state.handle()
                .inTransaction(transaction -> sized.scanResultSet((results, context) -> {
                    List<UUID> rowIds = new ArrayList<>();
                    ResultSet row = results.get();
                    for (long sum = 0; sum < bytes && row.next(); sum += row.getLong("bytes")) {
                        rowIds.add(row.getObject("row_id", UUID.class));
                    }
                    return rowIds;
                }));
    }

    void markSettled(String side, Collection<UUID> rowIds) {
        state.update(
                        "DELETE FROM state.changed_row WHERE import_id = :import AND side = :side AND row_id = ANY(:rows)",
                        rowIds)
                .bind("side", side)
                .execute();
    }

    /** Has all rows linked and joined afresh. Call it when the way in which values compare has changed. */
    public void relink() {
        relink(state.query("SELECT DISTINCT side FROM state.source_row WHERE import_id = :import")
                .mapTo(String.class)
                .list());
    }

    /** Drops the rows of all other sides, and has the rest linked and joined afresh. Call it when the joins have changed. */
    public void relink(List<String> sides) {
        state.clear(List.of("row_link", "changed_row"));
        new PartnerlessRowTable(state).clear();
        state.update("DELETE FROM state.source_row WHERE import_id = :import AND side <> ALL(:sides)")
                .bindArray("sides", String.class, sides)
                .execute();
        state.update("""
                DELETE FROM state.joined_row j
                WHERE import_id = :import AND NOT EXISTS (SELECT FROM state.source_row s WHERE s.row_id = j.row_id)""").execute();
        sides.forEach(this::markAllChanged);
    }

    private static Entry entry(ResultSet row, StatementContext context) throws SQLException {
        return new Entry(
                EventLogTable.header(row),
                row.getObject("row_id", UUID.class),
                row.getString("side"),
                row.getObject("heir_of", UUID.class),
                row.getBytes("body"));
    }
}
