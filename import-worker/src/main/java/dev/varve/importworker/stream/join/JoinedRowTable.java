package dev.varve.importworker.stream.join;

import com.google.common.collect.Lists;
import dev.varve.fold.observation.Observation;
import dev.varve.importworker.stream.state.EventId;
import dev.varve.importworker.stream.state.EventLogTable;
import dev.varve.importworker.stream.state.StateStore;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jdbi.v3.core.statement.Update;
import org.jspecify.annotations.Nullable;

/** Stores what is staged for each {@link JoinedSpan}, so that joining a row afresh stages only what has changed. */
public record JoinedRowTable(StateStore state) {
    private static final String COLUMNS = "row_id, lane, \"offset\", micros, digest, key, stated, ended, place";

    /** Has the entries that the condition picks mapped and staged again. */
    private static final String REDO = """
            WITH stale AS (
                UPDATE state.joined_row SET digest = NULL WHERE import_id = :import AND %s RETURNING row_id)
            INSERT INTO state.changed_row
            SELECT DISTINCT import_id, side, row_id FROM state.source_row WHERE row_id IN (SELECT row_id FROM stale)
            ON CONFLICT DO NOTHING""";

    /**
     * What is staged for one span of one primary row.
     *
     * @param cause the event under whose id it is staged
     * @param digest of the time and the joined row; null to have the span mapped again
     * @param stated whether the key's values are staged, which they are not if the row is rejected or fails the filter
     * @param ended the key that is staged as deleted, if the row left one
     * @param place the position of its reject or rule error, if it has one
     */
    record Entry(
            UUID rowId,
            EventId cause,
            long time,
            @Nullable UUID digest,
            @Nullable String key,
            boolean stated,
            @Nullable String ended,
            @Nullable String place) {

        Entry ending(@Nullable String other) {
            return new Entry(rowId, cause, time, digest, key, stated, other, place);
        }
    }

    List<Entry> of(Collection<UUID> rowIds) {
        return state.query("SELECT * FROM state.joined_row WHERE import_id = :import AND row_id = ANY(:rows)", rowIds)
                .map((row, context) -> new Entry(
                        row.getObject("row_id", UUID.class),
                        EventLogTable.eventId(row),
                        row.getLong("micros"),
                        row.getObject("digest", UUID.class),
                        row.getString("key"),
                        row.getBoolean("stated"),
                        row.getString("ended"),
                        row.getString("place")))
                .list();
    }

    void remove(List<Entry> entries) {
        state.remove("joined_row", entries, Entry::rowId, Entry::cause);
    }

    void add(List<Entry> entries) {
        state.copy(
                "joined_row",
                COLUMNS,
                entries,
                (entry, copy) -> copy.uuid(entry.rowId())
                        .integer(entry.cause().partitionId())
                        .bigint(entry.cause().offset())
                        .bigint(entry.time())
                        .uuid(entry.digest())
                        .text(entry.key())
                        .bool(entry.stated())
                        .text(entry.ended())
                        .text(entry.place()));
    }

    /**
     * Has the spans staged again that those retractions took back by accident. A retraction names only a key and an
     * event, so it also hits another primary row that has both, as after a change of primary key.
     */
    void restate(List<Observation> retractions) {
        if (!retractions.isEmpty()) {
            Update update = state.update(REDO.formatted("""
                    stated AND (key, lane, "offset") IN (SELECT * FROM unnest(:keys::text[], :lanes::int[], :offsets::bigint[]))"""));
            StateStore.withEvents(
                            update, Lists.transform(retractions, row -> new EventId(row.partition(), row.offset())))
                    .bindArray("keys", String.class, Lists.transform(retractions, Observation::key))
                    .execute();
        }
    }

    /** Has the spans that those events caused mapped and staged again. */
    public void redo(Collection<EventId> causes) {
        StateStore.withEvents(state.update(REDO.formatted(StateStore.AT_EVENTS)), causes)
                .execute();
    }

    /**
     * For a staged span that PostgreSQL has refused. Returns the position under which to reject it, which is {@code place}
     * unless it has one. The span then takes that reject back when it changes.
     */
    public Optional<String> claimPlace(String key, EventId cause, String place) {
        return state.query("""
                UPDATE state.joined_row SET place = coalesce(place, :place)
                WHERE key = :key AND lane = :partitionId AND "offset" = :offset RETURNING place""")
                .bind("key", key)
                .bind("place", place)
                .bindMethods(cause)
                .mapTo(String.class)
                .findFirst();
    }

    /** Gives each span the position of its reject in that table, which has the columns of {@code stg.reject}. */
    public void takePlacesFrom(String rejectTable) {
        state.update("""
                UPDATE state.joined_row j SET place = r.position FROM %s r
                WHERE j.import_id = :import AND (j.key, j.lane, j."offset") = (r.key, r.lane, r."offset")""".formatted(rejectTable)).execute();
    }

    /** For a correction's copy. A span goes on naming its withdrawn reject, to take it back if a failed load restores it. */
    public void keepStoredPlaces() {
        state.update("""
                UPDATE state.joined_row copy SET place = stored.place FROM stg.joined_row stored
                WHERE (copy.row_id, copy.lane, copy."offset") = (stored.row_id, stored.lane, stored."offset")
                  AND copy.import_id = :import AND copy.place IS NULL AND stored.place IS NOT NULL""").execute();
    }
}
