package dev.varve.importworker.stream.intake;

import com.google.common.collect.Lists;
import dev.varve.fold.observation.Observation;
import dev.varve.importworker.staging.BatchWriter;
import dev.varve.importworker.stream.state.EventHeader;
import dev.varve.importworker.stream.state.EventId;
import dev.varve.importworker.stream.state.EventLogTable;
import dev.varve.importworker.stream.state.StateStore;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jspecify.annotations.Nullable;

/**
 * Stores the events that move a row to another business key and leave values out; see {@link MovedRowValues}. SQL calls
 * such an event an heir.
 */
record MovedRowTable(StateStore state) {
    static final String NAME = "heir";

    /** {@code values} are those that the event itself states. */
    @SuppressWarnings("ArrayRecordComponent") // never compared as a whole
    record MovedRow(EventHeader header, String key, byte[] values, String oldKey) {}

    /** A moved row without its {@link StoredValues}, which take that many bytes. */
    record Move(EventHeader header, String key, String oldKey, long bytes) {}

    /** What the event states, and what it was last staged with; the latter is null if it is not staged yet. */
    @SuppressWarnings("ArrayRecordComponent") // never compared as a whole
    record StoredValues(byte[] stated, byte @Nullable [] staged) {}

    /** The {@code revised} events stay in the table only if they are among those added. */
    void replace(Collection<EventId> revised, Collection<MovedRow> added) {
        List<EventId> removed = new ArrayList<>(revised);
        added.forEach(row -> removed.add(row.header().eventId()));
        state.remove(NAME, removed);
        state.copy(
                NAME,
                EventLogTable.HEADER_COLUMNS + ", key, \"values\", old_key",
                added,
                (row, copy) -> EventLogTable.writeHeader(row.header(), copy)
                        .text(row.key())
                        .bytea(row.values())
                        .text(row.oldKey()));
    }

    /**
     * The moves whose values may have changed: those that are not staged yet, those whose old key or whose new key's
     * past the batch has changed so far, and all that follow from these. They are in the source's order, so that each
     * comes after those whose values it takes.
     */
    List<Move> affectedBy(BatchWriter batch) {
        return state.query("""
                        WITH RECURSIVE affected AS (
                            SELECT * FROM state.heir WHERE import_id = :import AND staged IS NULL
                            UNION
                            SELECT h.* FROM stg.batch_part p, unnest(p.keys) AS listed (key), state.heir h
                            WHERE p.entity = :entity AND p.batch = :batch
                              AND h.import_id = :import AND h.old_key = listed.key
                              AND EXISTS (SELECT FROM state.heir WHERE import_id = :import)
                            UNION
                            SELECT h.* FROM stg.batch_part p, unnest(p.keys) AS listed (key), state.heir h
                            WHERE p.entity = :entity AND p.batch = :batch
                              AND h.import_id = :import AND h.key = listed.key
                              AND EXISTS (SELECT FROM state.heir WHERE import_id = :import)
                              AND EXISTS (SELECT FROM %s o
                                          WHERE o.key = h.key AND o.batch = :batch AND o.micros <= h.micros OFFSET 0)
                            UNION
                            SELECT h.* FROM affected a, LATERAL (
                                SELECT * FROM state.heir WHERE import_id = :import AND old_key = a.key
                                UNION ALL
                                SELECT * FROM state.heir
                                WHERE import_id = :import AND key = a.key AND micros >= a.micros) h)
                        SELECT %s, key, old_key, octet_length("values") + coalesce(octet_length(staged), 0) AS bytes
                        FROM affected ORDER BY micros, position, "offset\"""".formatted(batch.observations(), EventLogTable.HEADER_COLUMNS))
                .bind("entity", batch.entity().id())
                .bind("batch", batch.number())
                .map((row, context) -> new Move(
                        EventLogTable.header(row),
                        row.getString("key"),
                        row.getString("old_key"),
                        row.getLong("bytes")))
                .list();
    }

    Map<EventId, StoredValues> valuesOf(List<Move> moves) {
        String sql = "SELECT * FROM state.heir WHERE import_id = :import AND " + StateStore.AT_EVENTS;
        return StateStore.withEvents(
                        state.query(sql),
                        Lists.transform(moves, move -> move.header().eventId()))
                .map((row, context) -> Map.entry(
                        EventLogTable.eventId(row), new StoredValues(row.getBytes("values"), row.getBytes("staged"))))
                .collectToMap(Map.Entry::getKey, Map.Entry::getValue);
    }

    void noteStaged(List<Observation> staged) {
        PreparedBatch updates = state.batch("UPDATE state.heir SET staged = ? WHERE lane = ? AND \"offset\" = ?");
        staged.forEach(observation -> updates.add(observation.values(), observation.partition(), observation.offset()));
        updates.execute();
    }

    void removeAll(String eventTable) {
        state.update("""
                DELETE FROM state.heir
                WHERE import_id = :import AND (key, lane, "offset") IN (SELECT key, lane, "offset" FROM %s)""".formatted(eventTable)).execute();
    }

    void erase(String key) {
        state.update("DELETE FROM state.heir WHERE import_id = :import AND :key IN (key, old_key)")
                .bind("key", key)
                .execute();
    }
}
