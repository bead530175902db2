package dev.varve.importworker.stream.join;

import dev.varve.fold.memory.WindowedList;
import dev.varve.importworker.stream.state.EventHeader;
import dev.varve.importworker.stream.state.StateStore;
import dev.varve.importworker.stream.state.StateWarningTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;

/** The kept events of a join's sides, the links between their rows, and which rows wait to be joined. */
public final class SourceRowTable {
    private static final String COLUMNS = EventHeader.COLUMNS + ", row_id, side, heir_of, body";

    private static final int SIZES_AT_A_TIME = 500;

    private final StateStore memory;

    public SourceRowTable(StateStore memory) {
        this.memory = memory;
    }

    /**
     * One event of one side.
     *
     * @param heirOf the row's id before its primary key changed
     * @param body the row, unless the event deletes; for a complete snapshot, its window
     */
    @SuppressWarnings("ArrayRecordComponent") // never compared as a whole
    public record Entry(
            EventHeader header,
            UUID row,
            String side,
            @Nullable UUID heirOf,
            byte @Nullable [] body) {}

    /**
     * A value that a row has had in the columns of a join.
     *
     * @param reaches for a partner, the link of the rows that it may be joined to
     */
    public record Link(UUID row, UUID link, @Nullable UUID reaches) {}

    /** Keeps the events, but for those from before their row was erased, and has their rows joined again. */
    public void keep(List<Entry> events) {
        Map<UUID, Long> erased = new HashMap<>();
        StateStore.withRows(
                        memory.query(
                                "SELECT row_id, micros FROM memory.erased_row WHERE import_id = :import AND row_id = ANY(:rows)"),
                        events.stream().map(Entry::row).toList())
                .map((row, context) -> Map.entry((UUID) row.getObject(1), row.getLong(2)))
                .forEach(entry -> erased.put(entry.getKey(), entry.getValue()));
        List<Entry> kept = events.stream()
                .filter(event -> event.header().time() > erased.getOrDefault(event.row(), Long.MIN_VALUE))
                .toList();
        memory.copy(
                "source_row",
                COLUMNS,
                kept,
                (event, copy) -> event.header()
                        .write(copy)
                        .uuid(event.row())
                        .text(event.side())
                        .uuid(event.heirOf())
                        .bytea(event.body()));
        StateStore.withRows(memory.update("""
                        WITH RECURSIVE line (side, row_id) AS (
                            SELECT * FROM unnest(:sides::text[], :rows::uuid[])
                            UNION SELECT s.side, s.row_id FROM line JOIN memory.source_row s ON s.heir_of = line.row_id)
                        INSERT INTO memory.changed_row SELECT :import, side, row_id FROM line ON CONFLICT DO NOTHING"""), kept.stream().map(Entry::row).toList())
                .bindArray("sides", String.class, kept.stream().map(Entry::side).toList())
                .execute();
    }

    /** Has every row of a side joined again. */
    public void changeAll(String side) {
        memory.update("""
                        INSERT INTO memory.changed_row
                        SELECT DISTINCT import_id, side, row_id FROM memory.source_row
                        WHERE import_id = :import AND side = :side ON CONFLICT DO NOTHING""").bind("side", side).execute();
    }

    /**
     * The side's next rows to be joined again: at most {@code limit}, up to the one with which their events reach {@code
     * bytes}. An event counts as its body and {@code eventBytes}.
     */
    public List<UUID> changed(String side, int limit, long bytes, int eventBytes) {
        Query sized = memory.query("""
                        SELECT row_id, (SELECT coalesce(sum(:each + coalesce(octet_length(body), 0)), 0)
                                        FROM memory.source_row s WHERE s.row_id = c.row_id)
                        FROM memory.changed_row c WHERE import_id = :import AND side = :side
                        ORDER BY row_id LIMIT :limit""")
                .bind("each", eventBytes)
                .bind("side", side)
                .bind("limit", limit)
                .setFetchSize(SIZES_AT_A_TIME);
        return memory.handle()
                .inTransaction(transaction -> sized.map(
                                (row, context) -> Map.entry((UUID) row.getObject(1), row.getLong(2)))
                        .withIterator(sizes -> {
                            List<UUID> rows = new ArrayList<>();
                            for (long sum = 0; sum < bytes && sizes.hasNext(); ) {
                                Map.Entry<UUID, Long> size = sizes.next();
                                rows.add(size.getKey());
                                sum += size.getValue();
                            }
                            return rows;
                        }));
    }

    public void settled(String side, Collection<UUID> rows) {
        StateStore.withRows(
                        memory.update(
                                "DELETE FROM memory.changed_row WHERE import_id = :import AND side = :side AND row_id = ANY(:rows)"),
                        rows)
                .bind("side", side)
                .execute();
    }

    /** Hands on the events of those rows, of which it holds only some megabytes at a time. */
    public void forEach(Collection<UUID> rows, Consumer<Entry> use) {
        int widest = memory.entries("source_row", "coalesce(max(octet_length(body)), 0)", rows)
                .mapTo(int.class)
                .one();
        memory.forEach(
                memory.entries("source_row", COLUMNS, rows),
                1 + WindowedList.WINDOW_BYTES / (200 + widest),
                (row, context) -> new Entry(
                        EventHeader.read(row),
                        (UUID) row.getObject(9),
                        row.getString(10),
                        (UUID) row.getObject(11),
                        row.getBytes(12)),
                use);
    }

    public void link(Collection<Link> links) {
        StateStore.withRows(memory.update("""
                        INSERT INTO memory.row_link
                        SELECT :import, * FROM unnest(:rows::uuid[], :links::uuid[], :reaches::text[]::uuid[])
                        ON CONFLICT DO NOTHING"""), links.stream().map(Link::row).toList())
                .bindArray("links", UUID.class, links.stream().map(Link::link).toList())
                .bind(
                        "reaches",
                        links.stream()
                                .map(link -> Objects.toString(link.reaches(), null))
                                .toArray(String[]::new))
                .execute();
    }

    /** Has the rows of that side joined again that those partners have ever reached. */
    public void changeReached(Collection<UUID> partners, String side) {
        StateStore.withRows(memory.update("""
                        INSERT INTO memory.changed_row
                        SELECT DISTINCT :import, :side, reached.row_id
                        FROM memory.row_link partner JOIN memory.row_link reached ON reached.link = partner.reaches
                        WHERE partner.row_id = ANY(:rows) ON CONFLICT DO NOTHING"""), partners).bind("side", side).execute();
    }

    /** The rows that have ever had any of those links. */
    public List<UUID> linked(Collection<UUID> links) {
        return memory.query(
                        "SELECT DISTINCT row_id FROM memory.row_link WHERE import_id = :import AND link = ANY(:links)")
                .bindArray("links", UUID.class, links)
                .mapTo(UUID.class)
                .list();
    }

    /** After the way in which values compare has changed: has all rows linked and joined afresh. */
    public void relink() {
        relink(memory.query("SELECT DISTINCT side FROM memory.source_row WHERE import_id = :import")
                .mapTo(String.class)
                .list());
    }

    /** After the joins have changed: drops the rows of other sides, and has the rest linked and joined afresh. */
    public void relink(List<String> sides) {
        memory.clear(List.of("row_link", "changed_row"));
        new StateWarningTable(memory).forgetPartnerless();
        memory.update("DELETE FROM memory.source_row WHERE import_id = :import AND side <> ALL(:sides)")
                .bindArray("sides", String.class, sides)
                .execute();
        memory.update("""
                        DELETE FROM memory.joined_row j
                        WHERE import_id = :import AND NOT EXISTS (SELECT FROM memory.source_row s WHERE s.row_id = j.row_id)""").execute();
        sides.forEach(this::changeAll);
    }
}
