package dev.varve.importworker.stream.correct;

import com.google.common.collect.Iterables;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.StagedBatch;
import dev.varve.importworker.staging.BatchWriter;
import dev.varve.importworker.staging.OutputWriter;
import dev.varve.importworker.staging.RejectStore;
import dev.varve.importworker.staging.WithdrawnRejectStore;
import dev.varve.importworker.stream.event.ReceivedRecord;
import dev.varve.importworker.stream.intake.DirectIntakeStore;
import dev.varve.importworker.stream.join.JoinedRowTable;
import dev.varve.importworker.stream.join.SourceRowTable;
import dev.varve.importworker.stream.kafka.RecordBatchSize;
import dev.varve.importworker.stream.state.EventId;
import dev.varve.importworker.stream.state.EventLogTable;
import dev.varve.importworker.stream.state.StagedValueTable;
import dev.varve.importworker.stream.state.StateStore;
import dev.varve.mapping.outcome.StagedOutput;
import dev.varve.model.Import;
import dev.varve.platform.staging.StagingViewStore;
import java.util.Collection;
import java.util.List;
import org.jdbi.v3.core.Handle;

/**
 * The temporary tables in which a {@link StreamCorrection} drafts its result:
 *
 * <ul>
 *   <li>a copy of each table of the imports' state, and of the truncations that stand
 *   <li>{@code observation}, {@code reject} and {@code rule_error}: what the events give with today's model
 *   <li>{@code remapped}: the events that were mapped again, whose earlier observations no longer count
 *   <li>{@code withdrawn}: the places whose earlier rejects and rule errors no longer count
 * </ul>
 */
final class CorrectionDraftStore {
    private final Handle connection;
    private final int entityId;
    private final List<Integer> importIds;

    /** Counts the additions to the draft. It stands in the column {@code batch}, so that a later one wins. */
    private long step;

    /** A rejected event. Its record is empty if it was rejected as part of a joined row, or Kafka had lost it. */
    @SuppressWarnings("ArrayRecordComponent") // never compared as a whole
    record StoredReject(long id, EventId event, byte[] record) {}

    CorrectionDraftStore(Handle connection, int entityId, List<Integer> importIds) {
        this.connection = connection;
        this.entityId = entityId;
        this.importIds = importIds;
    }

    void create() {
        for (String table : StateStore.TABLES) {
            connection.execute("CREATE TEMP TABLE %1$s (LIKE stg.%1$s INCLUDING ALL)".formatted(table));
            importIds.forEach(importId -> copyState(table, "stg", "pg_temp", importId));
            connection.execute("ANALYZE pg_temp." + table);
        }
        connection.execute("""
                CREATE TEMP TABLE observation (LIKE stg.observation_%1$d);
                CREATE TEMP TABLE standing_truncation AS SELECT * FROM stg.standing_truncation WHERE entity = %1$d;
                CREATE TEMP TABLE reject (LIKE stg.reject INCLUDING ALL);
                CREATE TEMP TABLE rule_error (LIKE cls.rule_error INCLUDING ALL);
                CREATE TEMP TABLE remapped (lane int, "offset" bigint);
                CREATE TEMP TABLE withdrawn (lane int, position text)""".formatted(entityId));
        Iterables.concat(StateStore.TABLES_BY_EVENT, List.of("observation"))
                .forEach(table -> connection.execute("CREATE INDEX ON pg_temp." + table + " (lane, \"offset\")"));
    }

    /** Drops the draft, and releases the connection's advisory locks, which lets the streams go on. */
    void discard() {
        connection.execute("DISCARD TEMP; SELECT pg_advisory_unlock_all()");
    }

    StateStore state(int importId) {
        return StateStore.copied(connection, importId);
    }

    /** The import's next rejected events after that id, as they stood before the correction. */
    List<StoredReject> storedRejects(int importId, long afterId, RecordBatchSize size) {
        return connection
                .select("""
                        SELECT id, lane, "offset", record FROM (
                            SELECT *, sum(octet_length(record)) OVER (ORDER BY id) - octet_length(record) AS before
                            FROM (SELECT id, lane, "offset", record FROM stg.reject
                                  WHERE entity = ? AND import_id = ? AND lane IS NOT NULL AND id > ?
                                  ORDER BY id LIMIT ?) next) sized
                        WHERE before < ? ORDER BY id""", entityId, importId, afterId, size.records(), size.bytes())
                .map((row, context) ->
                        new StoredReject(row.getLong("id"), EventLogTable.eventId(row), row.getBytes("record")))
                .list();
    }

    /** Drops all that those records have given so far. What later steps don't give again is taken back at the commit. */
    void takeBack(int importId, List<ReceivedRecord> records) {
        List<EventId> events = records.stream().map(ReceivedRecord::eventId).toList();
        List<StagedOutput.Place> places =
                records.stream().map(ReceivedRecord::place).toList();
        StateStore state = state(importId);
        rejoin(importId, events);
        new DirectIntakeStore(state).remove(events);
        state.remove("observation", events);
        state.remove("standing_truncation", events);
        new SourceRowTable(state).remove(events);
        StateStore.withEvents(
                        connection.createUpdate(
                                "INSERT INTO pg_temp.remapped SELECT * FROM unnest(:lanes::int[], :offsets::bigint[])"),
                        events)
                .execute();
        RejectStore.temporary(connection, entityId).withdraw(places);
        noteWithdrawn(places);
    }

    /** Has the joined rows that those events caused mapped again. */
    void rejoin(int importId, Collection<EventId> causes) {
        new JoinedRowTable(state(importId)).redo(causes);
    }

    void add(Import anImport, StagedOutput output) {
        OutputWriter.toTemporaryTables(connection, entityId).write(++step, anImport.streamJob(), output);
        noteWithdrawn(output.withdrawn());
    }

    long countRejects() {
        return connection
                .select("SELECT count(*) FROM pg_temp.reject")
                .mapTo(long.class)
                .one();
    }

    /** Autovacuum doesn't see temporary tables, and staging the draft needs good plans. */
    void analyze() {
        connection.execute("ANALYZE pg_temp.observation, pg_temp.remapped, pg_temp.withdrawn");
    }

    /** Stages the observations that are new or changed, and marks those as absent that a remapped event no longer gives. */
    void stageObservations(BatchWriter batch) {
        String staged = StagedValueTable.latestObservations(entityId, """
                (lane, "offset") IN (SELECT lane, "offset" FROM pg_temp.remapped UNION SELECT lane, "offset" FROM wanted)""");
        connection.execute("""
                        CREATE TEMP TABLE revision AS
                        WITH wanted AS (
                            SELECT DISTINCT ON (key, lane, "offset") * FROM pg_temp.observation
                            ORDER BY key, lane, "offset", batch DESC, %3$s),
                        staged AS (%1$s)
                        SELECT w.* FROM wanted w LEFT JOIN staged s USING (key, lane, "offset")
                        WHERE CASE WHEN w.kind = %2$d THEN s.kind <> %2$d
                                   ELSE (w.kind, w.micros, w.lifts, w.digest, w.position, w."values", w.origin) IS DISTINCT FROM
                                        (s.kind, s.micros, s.lifts, s.digest, s.position, s."values", s.origin) END
                        UNION ALL
                        SELECT batch, micros, "offset", import_id, lane, %2$d::smallint, lifts, NULL, key, NULL, NULL, NULL
                        FROM staged s
                        WHERE kind <> %2$d AND (lane, "offset") IN (SELECT lane, "offset" FROM pg_temp.remapped)
                          AND NOT EXISTS (SELECT FROM wanted w WHERE (w.key, w.lane, w."offset") = (s.key, s.lane, s."offset"))""".formatted(staged, Observation.Kind.ABSENT.code(), StagedValueTable.RETRACTION_LAST));
        connection.execute("""
                INSERT INTO %s
                SELECT ?, micros, "offset", import_id, lane, kind, lifts, digest, key, position, "values", origin
                FROM pg_temp.revision""".formatted(batch.observations()), batch.number());
        batch.list("SELECT key, min(\"offset\") AS line FROM pg_temp.revision GROUP BY key");
        connection.execute("DROP TABLE pg_temp.revision");
    }

    /** Stages the truncations that are new or changed, and withdraws those that the events no longer give. */
    void stageTruncations(BatchWriter batch) {
        int changed = connection
                .createUpdate("""
                        INSERT INTO stg.truncation (entity, batch, withdrawn, %1$s)
                        SELECT :entity, :batch, false, * FROM (
                            SELECT %1$s FROM pg_temp.standing_truncation
                            EXCEPT SELECT %1$s FROM stg.standing_truncation WHERE entity = :entity) changed
                        UNION ALL
                        SELECT :entity, :batch, true, %1$s FROM stg.standing_truncation
                        WHERE entity = :entity AND import_id = ANY(:imports)
                          AND (lane, "offset") NOT IN (SELECT lane, "offset" FROM pg_temp.standing_truncation)""".formatted(StagingViewStore.TRUNCATION_COLUMNS))
                .bind("entity", entityId)
                .bind("batch", batch.number())
                .bindArray("imports", Integer.class, importIds)
                .execute();
        if (changed > 0) {
            batch.scope(StagedBatch.Scope.ALL);
        }
    }

    /** Keeps those events rejected whose rows PostgreSQL has refused again in the rehearsal with that batch number. */
    void leaveOutRefusedIn(long rehearsal) {
        connection.execute("""
                CREATE TEMP TABLE refused AS SELECT * FROM stg.reject WHERE entity = %d AND refused_in = %d;
                DELETE FROM pg_temp.observation WHERE (key, lane, "offset") IN (SELECT key, lane, "offset" FROM refused);
                DELETE FROM pg_temp.remapped WHERE (lane, "offset") IN (SELECT lane, "offset" FROM refused);
                UPDATE pg_temp.rule_error SET warned = false WHERE (job, position) IN (SELECT job, position FROM refused);
                INSERT INTO pg_temp.withdrawn SELECT lane, position FROM refused;
                INSERT INTO pg_temp.reject (%3$s) SELECT %3$s FROM refused ORDER BY id""".formatted(entityId, rehearsal, RejectStore.COLUMNS));
        for (int importId : importIds) {
            new DirectIntakeStore(state(importId)).removeMovedRows("pg_temp.refused");
            new JoinedRowTable(state(importId)).takePlacesFrom("pg_temp.refused");
        }
    }

    /** Withdraws the stored rejects and rule errors that no longer count, and stores the draft's. */
    void replaceRejects(BatchWriter batch, long job) {
        WithdrawnRejectStore.withdraw(
                batch, "lane IS NOT NULL AND (lane, position) IN (SELECT lane, position FROM pg_temp.withdrawn)", """
                (job, position) IN (
                    SELECT s.job, w.position FROM pg_temp.withdrawn w
                    JOIN stg.lane l ON l.id = w.lane JOIN stg.stream s USING (import_id))""");
        importIds.forEach(importId -> new JoinedRowTable(state(importId)).keepStoredPlaces());
        RejectStore.of(connection, entityId).addFromTemporary(job);
    }

    void replaceState(int importId) {
        StateStore.stored(connection, importId).clear(StateStore.TABLES);
        StateStore.TABLES.forEach(table -> copyState(table, "pg_temp", "stg", importId));
    }

    private void copyState(String table, String fromSchema, String toSchema, int importId) {
        connection.execute(
                "INSERT INTO %3$s.%1$s SELECT * FROM %2$s.%1$s WHERE import_id = ?"
                        .formatted(table, fromSchema, toSchema),
                importId);
    }

    private void noteWithdrawn(List<StagedOutput.Place> places) {
        RejectStore.bindPlaces(
                        connection.createUpdate("INSERT INTO pg_temp.withdrawn SELECT * FROM " + RejectStore.PLACES),
                        places)
                .execute();
    }
}
