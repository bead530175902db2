package dev.varve.importworker.stream.intake;

import com.google.common.collect.Lists;
import dev.varve.fold.memory.MemoryBudget;
import dev.varve.fold.observation.Truncation;
import dev.varve.importworker.stream.state.EventHeader;
import dev.varve.importworker.stream.state.StateStore;
import dev.varve.platform.database.Databases;
import dev.varve.platform.staging.StagingReader;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import org.jdbi.v3.core.statement.StatementContext;
import org.jspecify.annotations.Nullable;

/** The business keys that each message key has had. */
public final class RowKeyTable {
    private static final String COLUMNS =
            EventHeader.COLUMNS + ", row_id, key, \"values\", before_key, ended, ended_micros";

    /** The memory that an entry takes while its row's events are put in order. */
    private static final int ENTRY_BYTES = 700;

    private final StateStore memory;

    public RowKeyTable(StateStore memory) {
        this.memory = memory;
    }

    /**
     * One event of a message key.
     *
     * @param key the business key that it states
     * @param values what it states, if it leaves something out
     * @param before the business key that it says its row had
     * @param ended the business key that is staged as deleted by it
     * @param endedAt the time of that delete where a later event has dated it back
     */
    @SuppressWarnings("ArrayRecordComponent") // never compared as a whole
    public record Entry(
            EventHeader header,
            UUID row,
            @Nullable String key,
            byte @Nullable [] values,
            @Nullable String before,
            @Nullable String ended,
            @Nullable Long endedAt) {

        public Entry(
                EventHeader header, UUID row, @Nullable String key, byte @Nullable [] values, @Nullable String before) {
            this(header, row, key, values, before, null, null);
        }

        public Entry ending(@Nullable String other, @Nullable Long at) {
            return new Entry(header, row, key, values, before, other, at);
        }
    }

    /** The entries of those rows, without their values. */
    public List<Entry> of(Collection<UUID> rows, MemoryBudget budget) {
        List<Entry> entries = new ArrayList<>();
        memory.forEach(
                memory.entries("row_key", COLUMNS.replace("\"values\"", "NULL::bytea"), rows),
                Databases.FETCH_ROWS,
                RowKeyTable::entry,
                entry -> {
                    budget.spend(ENTRY_BYTES);
                    entries.add(entry);
                });
        return entries;
    }

    /** Those stored entries with their values. */
    public List<Entry> withValues(List<Entry> entries) {
        return entries.isEmpty()
                ? List.of()
                : memory.entriesAt(
                                "row_key",
                                COLUMNS,
                                Lists.transform(entries, Entry::row),
                                Lists.transform(entries, entry -> entry.header().eventId()))
                        .map(RowKeyTable::entry)
                        .list();
    }

    /** The rows with an event from that time on. */
    public List<UUID> since(long time) {
        return memory.query("SELECT DISTINCT row_id FROM memory.row_key WHERE import_id = :import AND micros >= :time")
                .bind("time", time)
                .mapTo(UUID.class)
                .list();
    }

    public List<Truncation> truncations() {
        return memory.query("SELECT %s FROM memory.standing_truncation WHERE import_id = :import"
                        .formatted(StagingReader.TRUNCATION_COLUMNS))
                .map(StagingReader::truncation)
                .list();
    }

    public void replace(List<Entry> removed, List<Entry> added) {
        memory.remove(
                "row_key",
                removed.stream().map(Entry::row).toList(),
                removed.stream().map(entry -> entry.header().eventId()).toList());
        memory.copy(
                "row_key",
                COLUMNS,
                added,
                (entry, copy) -> entry.header()
                        .write(copy)
                        .uuid(entry.row())
                        .text(entry.key())
                        .bytea(entry.values())
                        .text(entry.before())
                        .text(entry.ended())
                        .nullableBigint(entry.endedAt()));
    }

    private static Entry entry(ResultSet row, StatementContext context) throws SQLException {
        return new Entry(
                EventHeader.read(row),
                (UUID) row.getObject(9),
                row.getString(10),
                row.getBytes(11),
                row.getString(12),
                row.getString(13),
                row.getObject(14, Long.class));
    }
}
