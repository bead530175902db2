package dev.varve.importworker.stream.intake;

import com.fasterxml.jackson.core.type.TypeReference;
import com.google.common.collect.Lists;
import dev.varve.fold.memory.MemoryBudget;
import dev.varve.importworker.stream.state.EventHeader;
import dev.varve.importworker.stream.state.EventId;
import dev.varve.importworker.stream.state.StateStore;
import dev.varve.model.json.Json;
import dev.varve.platform.database.Databases;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What each event stated for the expressions that have several inputs. */
public final class StatedInputTable {
    private static final String COLUMNS = EventHeader.COLUMNS + ", row_id, key, heir_of, inputs, record, carried";
    private static final TypeReference<Map<String, @Nullable String>> INPUTS = new TypeReference<>() {};

    /** The memory that a stub takes while its row's events are put in order. */
    private static final int STUB_BYTES = 700;

    private final StateStore memory;

    public StatedInputTable(StateStore memory) {
        this.memory = memory;
    }

    /**
     * One event.
     *
     * @param heirOf the row's id before its primary key changed
     * @param record the whole event, if it lacks inputs
     * @param carried a digest of the earlier inputs that it was mapped with
     */
    @SuppressWarnings("ArrayRecordComponent") // never compared as a whole
    public record Entry(
            EventHeader header,
            UUID row,
            String key,
            @Nullable UUID heirOf,
            Map<String, @Nullable String> inputs,
            byte @Nullable [] record,
            @Nullable UUID carried) {
        public Entry carrying(UUID digest) {
            return new Entry(header, row, key, heirOf, inputs, record, digest);
        }

        /** For one that is in memory, so that its inputs need no room. */
        public Stub stub() {
            return new Stub(header, row, heirOf, carried, 0, record == null ? 0 : record.length);
        }
    }

    /** An entry without what may be large. */
    public record Stub(
            EventHeader header,
            UUID row,
            @Nullable UUID heirOf,
            @Nullable UUID carried,
            int inputBytes,
            int recordBytes) {
        public boolean lacksInputs() {
            return recordBytes > 0;
        }
    }

    /** Those of the rows and of their heirs that have an event which lacks inputs. */
    public List<UUID> incomplete(Collection<UUID> rows) {
        boolean any = memory.query(
                        "SELECT EXISTS (SELECT FROM memory.stated_input WHERE import_id = :import AND record IS NOT NULL)")
                .mapTo(boolean.class)
                .one();
        return !any
                ? List.of()
                : StateStore.withRows(memory.query("""
                        WITH RECURSIVE line (row_id) AS (
                            SELECT unnest(:rows::uuid[])
                            UNION SELECT s.row_id FROM line JOIN memory.stated_input s ON s.heir_of = line.row_id)
                        SELECT DISTINCT row_id FROM memory.stated_input JOIN line USING (row_id)
                        WHERE import_id = :import AND record IS NOT NULL"""), rows).mapTo(UUID.class).list();
    }

    /** The entries of those rows, without their inputs and records. */
    public List<Stub> stubs(Collection<UUID> rows, MemoryBudget budget) {
        List<Stub> stubs = new ArrayList<>();
        memory.forEach(
                memory.entries(
                        "stated_input",
                        EventHeader.COLUMNS + ", row_id, heir_of, carried, octet_length(inputs), octet_length(record)",
                        rows),
                Databases.FETCH_ROWS,
                (row, context) -> new Stub(
                        EventHeader.read(row),
                        (UUID) row.getObject(9),
                        (UUID) row.getObject(10),
                        (UUID) row.getObject(11),
                        row.getInt(12),
                        row.getInt(13)),
                stub -> {
                    // The latest inputs of every row are held together.
                    budget.spend(STUB_BYTES + (budget.isLargest() ? 0 : stub.inputBytes()));
                    stubs.add(stub);
                });
        return stubs;
    }

    /** By slot, the entries of those stubs. One that has been erased meanwhile is missing. */
    public Map<EventId, Entry> entries(List<Stub> stubs, boolean withRecords) {
        return stubs.isEmpty()
                ? Map.of()
                : memory.entriesAt(
                                "stated_input",
                                withRecords ? COLUMNS : COLUMNS.replace("record", "NULL::bytea"),
                                Lists.transform(stubs, Stub::row),
                                Lists.transform(stubs, stub -> stub.header().eventId()))
                        .map((row, context) -> new Entry(
                                EventHeader.read(row),
                                (UUID) row.getObject(9),
                                row.getString(10),
                                (UUID) row.getObject(11),
                                inputs(row.getString(12)),
                                row.getBytes(13),
                                (UUID) row.getObject(14)))
                        .collectToMap(entry -> entry.header().eventId(), entry -> entry);
    }

    /** Rows with events that a late one has changed the earlier inputs of, and that are yet to be mapped again. */
    public List<UUID> unsettled() {
        return memory.query(
                        "SELECT row_id FROM memory.changed_row WHERE import_id = :import ORDER BY row_id LIMIT 5000")
                .mapTo(UUID.class)
                .list();
    }

    public void replaceUnsettled(Collection<UUID> settled, Collection<UUID> unsettled) {
        if (!settled.isEmpty()) {
            StateStore.withRows(
                            memory.update(
                                    "DELETE FROM memory.changed_row WHERE import_id = :import AND row_id = ANY(:rows)"),
                            settled)
                    .execute();
        }
        if (!unsettled.isEmpty()) {
            StateStore.withRows(memory.update("""
                            INSERT INTO memory.changed_row SELECT :import, '', unnest(:rows::uuid[])
                            ON CONFLICT DO NOTHING"""), unsettled).execute();
        }
    }

    public void write(Collection<Entry> added, List<Entry> changed) {
        memory.remove(
                "stated_input",
                changed.stream().map(Entry::row).toList(),
                changed.stream().map(entry -> entry.header().eventId()).toList());
        for (Collection<Entry> entries : List.of(added, changed)) {
            memory.copy(
                    "stated_input",
                    COLUMNS,
                    entries,
                    (entry, copy) -> entry.header()
                            .write(copy)
                            .uuid(entry.row())
                            .text(entry.key())
                            .uuid(entry.heirOf())
                            .text(Json.write(entry.inputs()))
                            .bytea(entry.record())
                            .uuid(entry.carried()));
        }
    }

    private static Map<String, @Nullable String> inputs(String json) {
        try {
            return Json.MAPPER.readValue(json, INPUTS);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
