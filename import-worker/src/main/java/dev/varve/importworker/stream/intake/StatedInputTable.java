package dev.varve.importworker.stream.intake;

import com.fasterxml.jackson.core.type.TypeReference;
import dev.varve.fold.memory.MemoryBudget;
import dev.varve.importworker.stream.state.EventHeader;
import dev.varve.importworker.stream.state.EventId;
import dev.varve.importworker.stream.state.EventLogTable;
import dev.varve.importworker.stream.state.RowEvent;
import dev.varve.importworker.stream.state.StateStore;
import dev.varve.model.json.Json;
import dev.varve.platform.database.Databases;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.jdbi.v3.core.statement.StatementContext;
import org.jspecify.annotations.Nullable;

/** Stores what each event stated for the expressions that have several inputs; see {@link LeftOutInputs}. */
final class StatedInputTable {
    static final String NAME = "stated_input";

    private static final TypeReference<Map<String, @Nullable String>> INPUTS = new TypeReference<>() {};

    /** The memory that a stub takes while its row's events are put in order. */
    private static final int STUB_BYTES = 700;

    private final StateStore state;
    private final EventLogTable log;

    StatedInputTable(StateStore state) {
        this.state = state;
        this.log = new EventLogTable(state, NAME);
    }

    /**
     * One event.
     *
     * @param key its business key
     * @param inputs the inputs that it states, by name
     * @param record the whole event if it lacks inputs, so that it can be mapped again
     * @param carried a digest of the earlier inputs that it was last mapped with
     */
    @SuppressWarnings("ArrayRecordComponent") // never compared as a whole
    record Entry(
            EventHeader header,
            UUID rowId,
            String key,
            @Nullable UUID formerRowId,
            Map<String, @Nullable String> inputs,
            byte @Nullable [] record,
            @Nullable UUID carried)
            implements RowEvent {

        Entry carrying(UUID digest) {
            return new Entry(header, rowId, key, formerRowId, inputs, record, digest);
        }

        /** Its inputs count as no bytes, since they are in memory already. */
        Stub stub() {
            return new Stub(header, rowId, formerRowId, carried, 0, record == null ? 0 : record.length);
        }
    }

    /** An entry with only the sizes of its inputs and its record, which may be large. */
    record Stub(
            EventHeader header,
            UUID rowId,
            @Nullable UUID formerRowId,
            @Nullable UUID carried,
            int inputBytes,
            int recordBytes)
            implements RowEvent {
        boolean lacksInputs() {
            return recordBytes > 0;
        }
    }

    /** Of those rows, and of the rows that they became under later primary keys, the ones with an event that lacks inputs. */
    List<UUID> lackingInputs(Collection<UUID> rowIds) {
        boolean any = state.query(
                        "SELECT EXISTS (SELECT FROM state.stated_input WHERE import_id = :import AND record IS NOT NULL)")
                .mapTo(boolean.class)
                .one();
        if (!any) {
            return List.of();
        }
        return state.query("""
                WITH RECURSIVE line (row_id) AS (
                    SELECT unnest(:rows::uuid[])
                    UNION
                    SELECT s.row_id FROM line JOIN state.stated_input s ON s.heir_of = line.row_id)
                SELECT DISTINCT row_id FROM state.stated_input JOIN line USING (row_id)
                WHERE import_id = :import AND record IS NOT NULL""", rowIds).mapTo(UUID.class).list();
    }

    void forEachStub(Collection<UUID> rowIds, MemoryBudget budget, Consumer<Stub> use) {
        String columns = "heir_of, carried, octet_length(inputs) AS input_bytes, octet_length(record) AS record_bytes";
        log.forEach(columns, rowIds, Databases.FETCH_ROWS, StatedInputTable::stub, stub -> {
            // The latest inputs of all rows are held together, but a single row has only one set of them.
            budget.spend(STUB_BYTES + (budget.isLargest() ? 0 : stub.inputBytes()));
            use.accept(stub);
        });
    }

    /** The entries of those stubs. One that has been erased meanwhile is missing. */
    Map<EventId, Entry> entries(List<Stub> stubs, boolean withRecords) {
        String columns = "key, heir_of, inputs, carried, " + (withRecords ? "record" : "NULL::bytea AS record");
        Map<EventId, Entry> entries = new HashMap<>();
        log.reread(columns, stubs, StatedInputTable::entry).forEach(entry -> entries.put(entry.eventId(), entry));
        return entries;
    }

    void write(Collection<Entry> added, List<Entry> changed) {
        log.remove(changed);
        for (Collection<Entry> entries : List.of(added, changed)) {
            log.add(
                    "key, heir_of, inputs, record, carried",
                    entries,
                    (entry, copy) -> copy.text(entry.key())
                            .uuid(entry.formerRowId())
                            .text(Json.write(entry.inputs()))
                            .bytea(entry.record())
                            .uuid(entry.carried()));
        }
    }

    /** Rows whose staged events wait to be mapped again, because a late event has changed their earlier inputs. */
    Set<UUID> unsettled(int limit) {
        return state.query(
                        "SELECT row_id FROM state.changed_row WHERE import_id = :import ORDER BY row_id LIMIT :limit")
                .bind("limit", limit)
                .mapTo(UUID.class)
                .set();
    }

    void replaceUnsettled(Collection<UUID> settled, Collection<UUID> unsettled) {
        if (!settled.isEmpty()) {
            state.update("DELETE FROM state.changed_row WHERE import_id = :import AND row_id = ANY(:rows)", settled)
                    .execute();
        }
        if (!unsettled.isEmpty()) {
            state.update(
                            "INSERT INTO state.changed_row SELECT :import, '', unnest(:rows::uuid[]) ON CONFLICT DO NOTHING",
                            unsettled)
                    .execute();
        }
    }

    void erase(String key) {
        state.update("DELETE FROM state.stated_input WHERE import_id = :import AND key = :key")
                .bind("key", key)
                .execute();
    }

    private static Stub stub(ResultSet row, StatementContext context) throws SQLException {
        return new Stub(
                EventLogTable.header(row),
                row.getObject("row_id", UUID.class),
                row.getObject("heir_of", UUID.class),
                row.getObject("carried", UUID.class),
                row.getInt("input_bytes"),
                row.getInt("record_bytes"));
    }

    private static Entry entry(ResultSet row, StatementContext context) throws SQLException {
        try {
            return new Entry(
                    EventLogTable.header(row),
                    row.getObject("row_id", UUID.class),
                    row.getString("key"),
                    row.getObject("heir_of", UUID.class),
                    Json.MAPPER.readValue(row.getString("inputs"), INPUTS),
                    row.getBytes("record"),
                    row.getObject("carried", UUID.class));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
