package dev.varve.importworker.stream.join;

import dev.varve.fold.observation.Observation;
import dev.varve.importworker.stream.state.EventId;
import dev.varve.importworker.stream.state.StateStore;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What is staged for each instant of a join's primary rows. */
public final class JoinedRowTable {
    private static final String COLUMNS = "row_id, lane, \"offset\", micros, digest, key, stated, ended, place";

    /** Has the entries that the condition picks mapped and staged again. */
    private static final String REDO = """
            WITH stale AS (
                UPDATE memory.joined_row SET digest = NULL WHERE import_id = :import AND %s RETURNING row_id)
            INSERT INTO memory.changed_row
            SELECT DISTINCT import_id, side, row_id FROM memory.source_row WHERE row_id IN (SELECT row_id FROM stale)
            ON CONFLICT DO NOTHING""";

    private final StateStore memory;

    public JoinedRowTable(StateStore memory) {
        this.memory = memory;
    }

    /**
     * One instant of one primary row.
     *
     * @param cause the event under which it is staged
     * @param digest of the time and the joined row; null to have it mapped again
     * @param stated whether the key's values are staged, which they are not for a rejected row
     * @param ended the key that is staged as deleted
     * @param place the position of its reject or rule error
     */
    public record Entry(
            UUID row,
            EventId cause,
            long time,
            @Nullable UUID digest,
            @Nullable String key,
            boolean stated,
            @Nullable String ended,
            @Nullable String place) {
        public Entry ending(@Nullable String other) {
            return new Entry(row, cause, time, digest, key, stated, other, place);
        }
    }

    public List<Entry> of(Collection<UUID> rows) {
        return StateStore.withRows(
                        memory.query(
                                "SELECT %s FROM memory.joined_row WHERE import_id = :import AND row_id = ANY(:rows)"
                                        .formatted(COLUMNS)),
                        rows)
                .map((row, context) -> new Entry(
                        (UUID) row.getObject(1),
                        new EventId(row.getInt(2), row.getLong(3)),
                        row.getLong(4),
                        (UUID) row.getObject(5),
                        row.getString(6),
                        row.getBoolean(7),
                        row.getString(8),
                        row.getString(9)))
                .list();
    }

    public void remove(List<Entry> entries) {
        memory.remove(
                "joined_row",
                entries.stream().map(Entry::row).toList(),
                entries.stream().map(Entry::cause).toList());
    }

    public void add(List<Entry> entries) {
        memory.copy(
                "joined_row",
                COLUMNS,
                entries,
                (entry, copy) -> copy.uuid(entry.row())
                        .integer(entry.cause().partitionId())
                        .bigint(entry.cause().offset())
                        .bigint(entry.time())
                        .uuid(entry.digest())
                        .text(entry.key())
                        .bool(entry.stated())
                        .text(entry.ended())
                        .text(entry.place()));
    }

    /** A retraction also takes back what another primary row with that key staged, as after a primary key changed. */
    public void restate(List<Observation> retractions) {
        if (!retractions.isEmpty()) {
            StateStore.withSlots(
                            memory.update(REDO.formatted("""
                                    stated AND (key, lane, "offset") IN (
                                        SELECT * FROM unnest(:keys::text[], :lanes::int[], :offsets::bigint[]))""")),
                            retractions.stream()
                                    .map(row -> new EventId(row.lane(), row.offset()))
                                    .toList())
                    .bindArray(
                            "keys",
                            String.class,
                            retractions.stream().map(Observation::key).toList())
                    .execute();
        }
    }

    public void redo(Collection<EventId> causes) {
        StateStore.withSlots(memory.update(REDO.formatted(StateStore.AT_SLOTS)), causes)
                .execute();
    }
}
