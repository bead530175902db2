package dev.varve.importworker.stream.join;

import dev.varve.importworker.stream.state.StateStore;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/**
 * Erases a business key from what a join keeps: the events of its primary rows, and of the partners that no other row
 * reaches. {@code erased_row} then keeps a replay from bringing those events back.
 */
public record JoinErasureStore(StateStore state) {
    /** For the erasure itself, which happens at {@code erasedAt}. */
    public void erase(String key, long erasedAt) {
        state.update("UPDATE state.joined_row SET ended = NULL WHERE import_id = :import AND ended = :key")
                .bind("key", key)
                .execute();
        eraseRows(key, Long.MAX_VALUE, erasedAt);
    }

    /**
     * Erases the primary rows that have had the key at any time up to {@code upTo}. A row that has another key later
     * keeps its events from then on.
     */
    void eraseRows(String key, long upTo, long erasedAt) {
        List<UUID> rowIds = state.query("""
                        WITH last AS (
                            SELECT row_id, max(micros) AS micros FROM state.joined_row
                            WHERE import_id = :import AND key = :key AND micros <= :upTo GROUP BY row_id),
                        cut AS (
                            SELECT row_id, least(:upTo, (SELECT min(micros) - 1 FROM state.joined_row j
                                WHERE j.row_id = last.row_id AND j.micros > last.micros AND j.key <> :key)) AS micros
                            FROM last),
                        events AS (DELETE FROM state.source_row s USING cut WHERE s.row_id = cut.row_id AND s.micros <= cut.micros),
                        joined AS (DELETE FROM state.joined_row j USING cut WHERE j.row_id = cut.row_id AND j.micros <= cut.micros)
                        INSERT INTO state.erased_row SELECT :import, row_id, least(micros, :erasedAt) FROM cut
                        ON CONFLICT (row_id) DO UPDATE SET micros = greatest(erased_row.micros, excluded.micros)
                        RETURNING row_id""")
                .bind("key", key)
                .bind("upTo", upTo)
                .bind("erasedAt", erasedAt)
                .mapTo(UUID.class)
                .list();
        if (!rowIds.isEmpty()) {
            Set<UUID> gone = new HashSet<>(rowIds);
            state.query(
                            "SELECT DISTINCT row_id FROM state.source_row WHERE import_id = :import AND row_id = ANY(:rows)",
                            rowIds)
                    .mapTo(UUID.class)
                    .forEach(gone::remove);
            new PartnerlessRowTable(state).replace(gone, Map.of());
        }
        while (!rowIds.isEmpty()) {
            rowIds = eraseOwnPartners(rowIds, erasedAt);
        }
    }

    /**
     * Unlinks those of the rows that have no events left. Then erases the partners that no other row reaches, and
     * returns them. While any rows wait to be joined the links are incomplete, so then all partners stay.
     */
    private List<UUID> eraseOwnPartners(List<UUID> rowIds, long erasedAt) {
        List<UUID> links = state.query("""
                        DELETE FROM state.row_link l
                        WHERE import_id = :import AND row_id = ANY(:rows)
                          AND NOT EXISTS (SELECT FROM state.source_row s WHERE s.row_id = l.row_id)
                        RETURNING link""", rowIds).mapTo(UUID.class).list();
        return state.query("""
                        WITH own AS (
                            SELECT DISTINCT row_id FROM state.row_link partner
                            WHERE import_id = :import AND reaches = ANY(:links)
                              AND NOT EXISTS (SELECT FROM state.changed_row WHERE import_id = :import)
                              AND NOT EXISTS (
                                  SELECT FROM state.row_link same JOIN state.row_link other ON other.link = same.reaches
                                  WHERE same.row_id = partner.row_id)),
                        events AS (DELETE FROM state.source_row WHERE row_id IN (SELECT row_id FROM own))
                        INSERT INTO state.erased_row SELECT :import, row_id, :erasedAt FROM own
                        ON CONFLICT (row_id) DO UPDATE SET micros = greatest(erased_row.micros, excluded.micros)
                        RETURNING row_id""")
                .bindArray("links", UUID.class, links)
                .bind("erasedAt", erasedAt)
                .mapTo(UUID.class)
                .list();
    }
}
