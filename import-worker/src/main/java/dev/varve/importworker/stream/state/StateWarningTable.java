package dev.varve.importworker.stream.state;

import dev.varve.model.value.Values;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;

/**
 * The warnings of an import that describe a state. Its job shows each for as long as it is stored here. Methods that
 * raise warnings return them, for the batch's load log.
 */
public final class StateWarningTable {
    private final StateStore memory;

    private enum Cause {
        /** The subject is a join's alias, and the extent a number of rows. */
        NO_PARTNER,
        /** The subject is a table, and the extent the time of the snapshot that left its vanished keys alive. */
        VANISHED_KEYS,
        TABLES
    }

    public StateWarningTable(StateStore memory) {
        this.memory = memory;
    }

    public List<String> all() {
        return memory.query(
                        "SELECT warning FROM memory.state_warning WHERE import_id = :import ORDER BY cause, subject, warning")
                .mapTo(String.class)
                .list();
    }

    /** Lasts until a complete snapshot of that table, from that time or later, has deleted the keys that it lacks. */
    public String vanishedKeysStay(String topic, long tableId, long time, String warning) {
        return raise(Cause.VANISHED_KEYS, topic + " " + tableId, time, warning);
    }

    public void vanishedKeysDeleted(String topic, long tableId, long time) {
        clear(Cause.VANISHED_KEYS, topic + " " + tableId, time);
    }

    /** Replaces the warnings about the tables that {@code tables} leaves out. */
    public List<String> ofTables(List<String> warnings) {
        clear(Cause.TABLES, "", Long.MAX_VALUE);
        return warnings.stream()
                .map(warning -> raise(Cause.TABLES, "", 0, warning))
                .toList();
    }

    /** Of those primary rows, just the ones in {@code lacking} have no partner now, each in the join of that alias. */
    public List<String> joined(Collection<UUID> rows, Map<UUID, String> lacking) {
        Map<String, Long> growth = new HashMap<>();
        StateStore.withRows(
                        memory.query(
                                "DELETE FROM memory.partnerless_row WHERE import_id = :import AND row_id = ANY(:rows) RETURNING alias"),
                        rows)
                .mapTo(String.class)
                .forEach(alias -> growth.merge(alias, -1L, Long::sum));
        memory.copy(
                "partnerless_row",
                "row_id, alias",
                lacking.entrySet(),
                (row, copy) -> copy.uuid(row.getKey()).text(row.getValue()));
        lacking.values().forEach(alias -> growth.merge(alias, 1L, Long::sum));
        List<String> raised = new ArrayList<>();
        growth.forEach((alias, more) -> {
            long count = clear(Cause.NO_PARTNER, alias, Long.MAX_VALUE) + more;
            if (count > 0) {
                String warning = String.format(
                        Locale.ROOT,
                        "%,d %s no partner in the join %s.",
                        count,
                        count == 1 ? "row has" : "rows have",
                        alias);
                raised.add(raise(Cause.NO_PARTNER, alias, count, warning));
            }
        });
        return raised;
    }

    /** For when all rows are about to be joined afresh. */
    public void forgetPartnerless() {
        memory.clear(List.of("partnerless_row"));
        memory.update("DELETE FROM memory.state_warning WHERE import_id = :import AND cause = :cause")
                .bind("cause", Cause.NO_PARTNER)
                .execute();
    }

    private String raise(Cause cause, String subject, long extent, String warning) {
        String text = Values.storable(warning);
        memory.update("""
                        INSERT INTO memory.state_warning AS known VALUES (:import, :cause, :subject, :warning, :extent)
                        ON CONFLICT (import_id, cause, subject, warning) DO UPDATE SET extent = greatest(known.extent, :extent)""")
                .bind("cause", cause)
                .bind("subject", subject)
                .bind("warning", text)
                .bind("extent", extent)
                .execute();
        return text;
    }

    /** Removes the warnings up to that extent, and returns the greatest extent among them, or 0. */
    private long clear(Cause cause, String subject, long extent) {
        return memory.query("""
                        WITH gone AS (
                            DELETE FROM memory.state_warning
                            WHERE import_id = :import AND cause = :cause AND subject = :subject AND extent <= :extent
                            RETURNING extent)
                        SELECT coalesce(max(extent), 0) FROM gone""")
                .bind("cause", cause)
                .bind("subject", subject)
                .bind("extent", extent)
                .mapTo(long.class)
                .one();
    }
}
