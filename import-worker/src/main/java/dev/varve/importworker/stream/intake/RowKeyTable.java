package dev.varve.importworker.stream.intake;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.varve.fold.memory.MemoryBudget;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.Truncation;
import dev.varve.importworker.stream.state.EventHeader;
import dev.varve.importworker.stream.state.EventLogTable;
import dev.varve.importworker.stream.state.RowEvent;
import dev.varve.importworker.stream.state.StateStore;
import dev.varve.platform.database.Databases;
import dev.varve.platform.staging.StagingViewStore;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import org.jdbi.v3.core.statement.StatementContext;
import org.jspecify.annotations.Nullable;

/** Stores the business keys that each source row has had; see {@link KeyChangeTracker}. */
final class RowKeyTable {
    static final String NAME = "row_key";

    private static final String KEY_COLUMNS = "key, before_key, ended, ended_micros";

    /** The memory that an entry takes while its row's events are put in order. */
    private static final int ENTRY_BYTES = 700;

    private final StateStore state;
    private final EventLogTable log;

    RowKeyTable(StateStore state) {
        this.state = state;
        this.log = new EventLogTable(state, NAME);
    }

    /**
     * The business key that is staged as deleted by an event.
     *
     * @param datedBackTo the time of that delete, if a later event has dated the row back. That event may be staged
     *     under another key, so the fold could not move the delete itself.
     */
    record Ending(@Nullable String key, @Nullable Long datedBackTo) {
        static final Ending NONE = new Ending(null, null);
    }

    /**
     * One event of a source row.
     *
     * @param key the business key that it states; null for a delete, and if the row fails the filter
     * @param values what it states, only if it leaves something out
     * @param before the business key that the event says its row had
     */
    @SuppressWarnings("ArrayRecordComponent") // never compared as a whole
    record Entry(
            EventHeader header,
            UUID rowId,
            @Nullable String key,
            byte @Nullable [] values,
            @Nullable String before,
            Ending ending)
            implements RowEvent {

        Entry(EventHeader header, UUID rowId, @Nullable String key, byte @Nullable [] values, @Nullable String before) {
            this(header, rowId, key, values, before, Ending.NONE);
        }

        Entry with(Ending other) {
            return new Entry(header, rowId, key, values, before, other);
        }
    }

    /** The entries of those rows, by row and without their values. */
    ListMultimap<UUID, Entry> of(Collection<UUID> rowIds, MemoryBudget budget) {
        ListMultimap<UUID, Entry> entries = ArrayListMultimap.create();
        log.forEach(
                KEY_COLUMNS + ", NULL::bytea AS \"values\"",
                rowIds,
                Databases.FETCH_ROWS,
                RowKeyTable::entry,
                entry -> {
                    budget.spend(ENTRY_BYTES);
                    entries.put(entry.rowId(), entry);
                });
        return entries;
    }

    List<Entry> withValues(List<Entry> stored) {
        return log.reread(KEY_COLUMNS + ", \"values\"", stored, RowKeyTable::entry);
    }

    /** The rows that have an event at that time or later. */
    List<UUID> changedSince(long time) {
        return state.query("SELECT DISTINCT row_id FROM state.row_key WHERE import_id = :import AND micros >= :time")
                .bind("time", time)
                .mapTo(UUID.class)
                .list();
    }

    /** The truncates and complete snapshots that the import has staged. */
    List<Truncation> truncations() {
        return state.query("SELECT %s FROM state.standing_truncation WHERE import_id = :import"
                        .formatted(StagingViewStore.TRUNCATION_COLUMNS))
                .map(StagingViewStore::truncation)
                .list();
    }

    void replace(List<Entry> removed, List<Entry> added) {
        log.remove(removed);
        log.add(
                KEY_COLUMNS + ", \"values\"",
                added,
                (entry, copy) -> copy.text(entry.key())
                        .text(entry.before())
                        .text(entry.ending().key())
                        .nullableBigint(entry.ending().datedBackTo())
                        .bytea(entry.values()));
    }

    /** An event that moved its row to the key stays, as a delete, since it still took the row from its earlier key. */
    void erase(String key) {
        state.update("""
                UPDATE state.row_key SET
                    kind = CASE WHEN key = :key THEN :deleted ELSE kind END,
                    digest = CASE WHEN key = :key THEN NULL ELSE digest END,
                    "values" = CASE WHEN key = :key THEN NULL ELSE "values" END,
                    key = nullif(key, :key), before_key = nullif(before_key, :key), ended = nullif(ended, :key)
                WHERE import_id = :import AND :key IN (key, before_key, ended)""")
                .bind("key", key)
                .bind("deleted", Observation.Kind.DELETED.code())
                .execute();
    }

    private static Entry entry(ResultSet row, StatementContext context) throws SQLException {
        return new Entry(
                EventLogTable.header(row),
                row.getObject("row_id", UUID.class),
                row.getString("key"),
                row.getBytes("values"),
                row.getString("before_key"),
                new Ending(row.getString("ended"), row.getObject("ended_micros", Long.class)));
    }
}
