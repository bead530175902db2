package dev.varve.importworker.staging;

import com.google.common.collect.Lists;
import dev.varve.mapping.outcome.ErasedKeys;
import dev.varve.mapping.outcome.LoggedRuleError;
import dev.varve.mapping.outcome.RejectedRow;
import dev.varve.mapping.outcome.StagedOutput;
import dev.varve.model.Rule;
import dev.varve.model.json.Json;
import dev.varve.model.value.ValueText;
import dev.varve.platform.database.CopyReader;
import dev.varve.platform.database.CopyWriter;
import dev.varve.platform.database.Databases;
import java.util.ArrayList;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Update;

/** Writes an entity's rejects ({@code stg.reject}) and rule errors ({@code cls.rule_error}). */
public final class RejectStore {
    /** All tables of rejects and rule errors, including those that a correction has set aside. */
    public static final List<String> TABLES = List.of(
            RejectStore.STORED, "cls.rule_error", WithdrawnRejectStore.REJECTS, WithdrawnRejectStore.RULE_ERRORS);

    public static final String COLUMNS =
            "entity, job, import_id, key, position, reason, data, lane, \"offset\", record, cells, bad_columns";
    public static final String RULE_COLUMNS =
            "entity, job, key, position, error_count, description, \"values\", warned, bad_properties";

    /** A table of the places that {@link #bindPlaces} has bound. */
    public static final String PLACES = "unnest(:partitions::int[], :positions::text[])";

    private static final String STORED = "stg.reject";

    private final Handle handle;
    private final int entity;
    private final String rejectTable;
    private final String ruleErrorTable;

    private RejectStore(Handle handle, int entity, String rejectTable, String ruleErrorTable) {
        this.handle = handle;
        this.entity = entity;
        this.rejectTable = rejectTable;
        this.ruleErrorTable = ruleErrorTable;
    }

    public static RejectStore of(Handle handle, int entity) {
        return new RejectStore(handle, entity, STORED, "cls.rule_error");
    }

    /** See {@link OutputWriter#toTemporaryTables}. */
    public static RejectStore temporary(Handle handle, int entity) {
        return new RejectStore(handle, entity, "pg_temp.reject", "pg_temp.rule_error");
    }

    /** Writes them as they are: {@link OutputWriter} has dropped those of erased keys. */
    void addRejects(long job, List<RejectedRow> rejects) {
        if (rejects.isEmpty()) {
            return;
        }
        CopyWriter.copy(handle, rejectTable + " (" + COLUMNS + ")", copy -> {
            for (RejectedRow reject : rejects) {
                copy.row()
                        .integer(entity)
                        .bigint(job)
                        .integer(reject.importId())
                        .text(reject.key())
                        .text(ValueText.storable(reject.position()))
                        .text(ValueText.storable(reject.reason()))
                        .text(ValueText.storable(reject.data()));
                RejectedRow.Event event = reject.event();
                if (event == null) {
                    copy.nothing().nothing().nothing();
                } else {
                    copy.integer(event.partitionId()).bigint(event.offset()).bytea(event.record());
                }
                copy.text(reject.cells() == null ? null : ValueText.storable(reject.cells()))
                        .text(ValueText.storable(Json.write(reject.badColumns())));
            }
        });
    }

    void addRuleErrors(long job, List<LoggedRuleError> errors) {
        if (errors.isEmpty()) {
            return;
        }
        CopyWriter.copy(
                handle,
                ruleErrorTable + " (" + RULE_COLUMNS + ")",
                copy -> errors.forEach(logged -> copy.row()
                        .integer(entity)
                        .bigint(job)
                        .text(logged.key())
                        .text(ValueText.storable(logged.position()))
                        .integer(logged.error().rules().size())
                        .text(logged.error().description())
                        .text(Json.write(logged.error().values()))
                        .bool(logged.error().action() == Rule.Action.WARN)
                        .text(Json.write(logged.error().inputs().properties()))));
    }

    /** The rows go from table to table without leaving PostgreSQL. */
    void add(long job, FaultyFileRows rows, ErasedKeys erased) {
        handle.createUpdate("""
                        WITH faulty AS NOT MATERIALIZED (
                                SELECT * FROM (%s) given WHERE id NOT IN (SELECT unnest(:erased::text[]))),
                             rejects AS (
                                INSERT INTO %s (entity, job, import_id, key, position, reason, data, bad_columns)
                                SELECT :entity, :job, :import, key, :file || line, reason, data, bad_columns
                                FROM faulty WHERE reason IS NOT NULL ORDER BY line)
                        INSERT INTO %s (%s)
                        SELECT :entity, :job, key, :file || line, error_count, description, "values"::json,
                               reason IS NULL, bad_properties
                        FROM faulty WHERE error_count IS NOT NULL ORDER BY line""".formatted(rows.query(), rejectTable, ruleErrorTable, RULE_COLUMNS))
                .bind("erased", Databases.array(idsCovered(handle, rows, erased)))
                .bind("entity", entity)
                .bind("job", job)
                .bind("import", rows.importId())
                .bind("file", rows.positionPrefix())
                .execute();
    }

    /** The ids of the rows that an erasure covers. */
    static List<String> idsCovered(Handle handle, FaultyFileRows rows, ErasedKeys erased) {
        if (erased.isEmpty()) {
            return List.of();
        }
        List<String> ids = new ArrayList<>();
        String query = "SELECT id, key, micros FROM (%s) given WHERE key IS NOT NULL".formatted(rows.query());
        try (CopyReader row = new CopyReader(handle, query)) {
            while (row.next()) {
                String id = row.text();
                if (erased.covers(row.text(), row.bigint())) {
                    ids.add(id);
                }
            }
        }
        return ids;
    }

    /**
     * Deletes the rejects and rule errors of events that are mapped again. A rule error doesn't name its partition, so it
     * is found by the job of the partition's import.
     */
    public void withdraw(List<StagedOutput.Place> places) {
        if (places.isEmpty()) {
            return;
        }
        if (rejectTable.equals(STORED)) {
            // Or they would come back if the load of the correction that has set them aside fails.
            new RejectStore(handle, entity, WithdrawnRejectStore.REJECTS, WithdrawnRejectStore.RULE_ERRORS)
                    .withdraw(places);
        }
        Update delete = handle.createUpdate("""
                WITH place AS (SELECT * FROM %s AS given (lane, position)),
                     taken AS (DELETE FROM %s r USING place p WHERE r.lane = p.lane AND r.position = p.position)
                DELETE FROM %s e USING place p, stg.lane l, stg.stream s
                WHERE e.position = p.position AND l.id = p.lane AND s.import_id = l.import_id AND e.job = s.job""".formatted(PLACES, rejectTable, ruleErrorTable));
        bindPlaces(delete, places).execute();
    }

    /** Deletes an event's reject, and leaves its rule error. */
    public void removeReject(StagedOutput.Place place) {
        handle.execute(
                "DELETE FROM " + rejectTable + " WHERE lane = ? AND position = ?",
                place.partitionId(),
                place.position());
    }

    /** A row that broke only {@code warn} rules was not loaded after all. Its rule error stays, as a reject's does. */
    public void noteLeftOut(long job, String position) {
        handle.execute(
                "UPDATE " + ruleErrorTable + " SET warned = false WHERE warned AND job = ? AND position = ?",
                job,
                position);
    }

    /** Stores what a correction has written to the {@link #temporary} tables, marked as added by its job. */
    public void addFromTemporary(long correction) {
        String copy = "INSERT INTO %1$s (correction, %3$s) SELECT ?, %3$s FROM %2$s ORDER BY id";
        handle.execute(copy.formatted(rejectTable, "pg_temp.reject", COLUMNS), correction);
        handle.execute(copy.formatted(ruleErrorTable, "pg_temp.rule_error", RULE_COLUMNS), correction);
    }

    /**
     * Deletes all that is kept of a key. No batch of the entity may wait for its load. All withdrawn rejects then go, as
     * they must: one whose key could not be read may still hold that key's values.
     */
    public void erase(String key) {
        TABLES.forEach(table -> handle.execute("DELETE FROM " + table + " WHERE entity = ? AND key = ?", entity, key));
        WithdrawnRejectStore.discardLoaded(handle);
        UnloadedRowStore.discardAll(handle, entity);
    }

    /** For an import that is removed. The withdrawn ones go first, so that none is put back in between. */
    public static void removeRejectedEvents(Handle transaction, int importId) {
        for (String table : List.of(WithdrawnRejectStore.REJECTS, STORED)) {
            transaction.execute("DELETE FROM " + table + " WHERE import_id = ? AND lane IS NOT NULL", importId);
        }
    }

    public static Update bindPlaces(Update update, List<StagedOutput.Place> places) {
        return update.bindArray("partitions", Integer.class, Lists.transform(places, StagedOutput.Place::partitionId))
                .bindArray("positions", String.class, Lists.transform(places, StagedOutput.Place::position));
    }
}
