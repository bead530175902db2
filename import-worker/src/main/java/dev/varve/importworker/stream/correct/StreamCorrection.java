package dev.varve.importworker.stream.correct;

import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.StagedBatch;
import dev.varve.importworker.staging.BatchWriter;
import dev.varve.importworker.staging.OutputWriter;
import dev.varve.importworker.staging.RejectStore;
import dev.varve.importworker.staging.Staging;
import dev.varve.importworker.staging.WithdrawnRejectStore;
import dev.varve.importworker.stream.intake.MovedRowValues;
import dev.varve.importworker.stream.join.JoinedRowTable;
import dev.varve.importworker.stream.pipeline.EventAdmission;
import dev.varve.importworker.stream.state.EventId;
import dev.varve.importworker.stream.state.StateAccess;
import dev.varve.importworker.stream.state.StateStore;
import dev.varve.importworker.stream.state.StateWarningTable;
import dev.varve.mapping.outcome.StagedOutput;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.platform.staging.StagingReader;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;

/**
 * Events that are mapped again, in any number of steps that become one batch. Until then all is written to temporary
 * tables, among them a copy of what the imports remember, so no transaction stays open and a failure leaves nothing.
 */
public final class StreamCorrection implements AutoCloseable {
    /** With an import's id, the advisory lock that a correction holds and a stream's batch must be able to share. */
    public static final String LOCK = "hashtext('varve stream')";

    private static final List<String> BY_EVENT = List.of("row_key", "heir", "stated_input");

    private final Handle connection;
    private final Staging staging;
    private final Entity entity;
    private final List<Import> imports;
    private final Set<String> warnings = new LinkedHashSet<>();
    private final List<Runnable> atCommit = new ArrayList<>();
    private final Map<Integer, Long> revisions = new HashMap<>();
    private long step;

    /** An import has changed since the correction began, so its copy of what the import remembers is out of date. */
    public static final class Outdated extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    /** A rejected event. Its record is empty where it was rejected as part of a joined row, or is not kept. */
    @SuppressWarnings("ArrayRecordComponent") // never compared as a whole
    public record Rejected(long id, EventId eventId, byte[] record) {}

    StreamCorrection(Handle connection, Staging staging, Entity entity, List<Import> imports) {
        this.connection = connection;
        this.staging = staging;
        this.entity = entity;
        this.imports = imports;
    }

    void prepare() {
        imports.forEach(anImport -> connection.execute("SELECT pg_advisory_lock(" + LOCK + ", ?)", anImport.id()));
        for (Import anImport : imports) {
            long revision = connection
                    .select("SELECT revision FROM stg.stream WHERE import_id = ?", anImport.id())
                    .mapTo(long.class)
                    .findOne()
                    .orElseThrow(Outdated::new);
            revisions.put(anImport.id(), revision);
        }
        // Even an append that adds no batch creates the table of observations, if there is none yet.
        var unused = staging.append(connection, entity, BatchWriter::number);
        for (String table : StateStore.TABLES) {
            connection.execute("CREATE TEMP TABLE %1$s (LIKE stg.%1$s INCLUDING ALL)".formatted(table));
            imports.forEach(anImport -> connection.execute(
                    "INSERT INTO pg_temp.%1$s SELECT * FROM stg.%1$s WHERE import_id = ?".formatted(table),
                    anImport.id()));
            connection.execute("ANALYZE pg_temp." + table);
        }
        connection.execute("""
                CREATE TEMP TABLE observation (LIKE stg.observation_%1$d);
                CREATE TEMP TABLE standing_truncation AS SELECT * FROM stg.standing_truncation WHERE entity = %1$d;
                CREATE TEMP TABLE reject (LIKE stg.reject INCLUDING ALL);
                CREATE TEMP TABLE rule_error (LIKE cls.rule_error INCLUDING ALL);
                CREATE TEMP TABLE released (lane int, "offset" bigint);
                CREATE TEMP TABLE withdrawn (lane int, position text)""".formatted(entity.id()));
        List<String> indexed = new ArrayList<>(BY_EVENT);
        indexed.addAll(List.of("source_row", "joined_row", "observation"));
        indexed.forEach(table -> connection.execute("CREATE INDEX ON pg_temp." + table + " (lane, \"offset\")"));
    }

    Handle connection() {
        return connection;
    }

    /** Adds work to the transaction of the commit, unless that is a dry run. */
    void onCommit(Runnable work) {
        atCommit.add(work);
    }

    public StateAccess recall(int importId) {
        return new StateAccess() {
            @Override
            public <T> T read(Function<StateStore, T> reading) {
                return reading.apply(StateStore.copied(connection, importId));
            }
        };
    }

    /** The import's next rejected events, as they stood before the correction: up to about that many bytes. */
    public List<Rejected> rejected(int importId, long afterId, int rows, long bytes) {
        return connection
                .select("""
                        SELECT id, lane, "offset", record FROM (
                            SELECT *, sum(octet_length(record)) OVER (ORDER BY id) - octet_length(record) AS before
                            FROM (SELECT id, lane, "offset", record FROM stg.reject
                                  WHERE entity = ? AND import_id = ? AND lane IS NOT NULL AND id > ?
                                  ORDER BY id LIMIT ?) next) sized
                        WHERE before < ? ORDER BY id""", entity.id(), importId, afterId, rows, bytes)
                .map((row, context) ->
                        new Rejected(row.getLong(1), new EventId(row.getInt(2), row.getLong(3)), row.getBytes(4)))
                .list();
    }

    /** Lets go of all that those events gave. Whatever later steps don't give again is taken back in the end. */
    public void release(int importId, List<EventId> slots, List<StagedOutput.Place> places) {
        StateStore memory = StateStore.copied(connection, importId);
        rejoin(importId, slots);
        BY_EVENT.forEach(table -> memory.remove(table, slots));
        memory.remove("observation", slots);
        memory.remove("standing_truncation", slots);
        StateStore.withEvents(memory.update("""
                        WITH gone AS (DELETE FROM state.source_row WHERE import_id = :import AND %s RETURNING side, row_id)
                        INSERT INTO state.changed_row SELECT DISTINCT :import, side, row_id FROM gone
                        ON CONFLICT DO NOTHING""".formatted(StateStore.AT_EVENTS)), slots)
                .execute();
        StateStore.withEvents(
                        connection.createUpdate(
                                "INSERT INTO pg_temp.released SELECT * FROM unnest(:lanes::int[], :offsets::bigint[])"),
                        slots)
                .execute();
        RejectStore.temporary(connection, entity.id()).withdraw(places);
        noteWithdrawn(places);
    }

    /** Has the joined rows that those events caused mapped again. */
    public void rejoin(int importId, Collection<EventId> causes) {
        new JoinedRowTable(StateStore.copied(connection, importId)).redo(causes);
    }

    public void step(Import anImport, Function<StateStore, StagedOutput> work) {
        StateStore memory = StateStore.copied(connection, anImport.id());
        StagedOutput output = work.apply(memory);
        OutputWriter.toTemporaryTables(connection, entity.id()).write(++step, anImport.streamJob(), output);
        noteWithdrawn(output.withdrawn());
        warnings.addAll(output.warnings());
    }

    /** For a correction that has read all of the import's events again. */
    void settleTables(int importId, EventAdmission screening) {
        screening.warnOfAllTables(StateStore.copied(connection, importId));
        onCommit(() -> screening.settleTables(StateStore.stored(connection, importId)));
    }

    /**
     * Stages what differs from staging as the job's batch. A dry run stages nothing else.
     *
     * @throws Outdated with nothing changed
     */
    public void commit(long job, boolean dryRun, long read) throws InterruptedException {
        connection.execute("ANALYZE pg_temp.observation, pg_temp.released, pg_temp.withdrawn");
        if (!dryRun) {
            CorrectionRehearsal.run(connection, staging, entity, job, this::stage);
        }
        staging.append(connection, entity, batch -> {
            stage(batch);
            long rejected = connection
                    .select("SELECT count(*) FROM pg_temp.reject")
                    .mapTo(long.class)
                    .one();
            if (!dryRun) {
                replaceRejects(batch, job);
                imports.forEach(this::replaceMemory);
                atCommit.forEach(Runnable::run);
            }
            batch.finish(new BatchWriter.Summary(
                    job, StagedBatch.Kind.CORRECTION, dryRun, read, rejected, List.copyOf(warnings), stateWarnings()));
            return batch.number();
        });
    }

    @Override
    public void close() {
        try (connection) {
            connection.execute("DISCARD TEMP; SELECT pg_advisory_unlock_all()");
        }
    }

    private List<String> stateWarnings() {
        return imports.stream()
                .flatMap(anImport -> new StateWarningTable(StateStore.copied(connection, anImport.id())).all().stream())
                .toList();
    }

    private void noteWithdrawn(List<StagedOutput.Place> places) {
        RejectStore.bindPlaces(
                        connection.createUpdate("INSERT INTO pg_temp.withdrawn SELECT * FROM " + RejectStore.PLACES),
                        places)
                .execute();
    }

    private void stage(BatchWriter batch) {
        stageDifferences(batch);
        stageTruncations(batch);
        imports.forEach(
                anImport -> MovedRowValues.stage(StateStore.copied(connection, anImport.id()), batch, anImport));
    }

    private void stageDifferences(BatchWriter batch) {
        connection
                .createUpdate("""
                        CREATE TEMP TABLE revision AS
                        WITH wanted AS (
                            SELECT DISTINCT ON (key, lane, "offset") * FROM pg_temp.observation
                            ORDER BY key, lane, "offset", batch DESC, kind),
                        staged AS (
                            SELECT DISTINCT ON (key, lane, "offset") * FROM %s
                            WHERE batch NOT IN (SELECT number FROM stg.batch WHERE entity = %d AND dry_run)
                              AND (lane, "offset") IN (SELECT lane, "offset" FROM pg_temp.released
                                                       UNION SELECT lane, "offset" FROM wanted)
                            ORDER BY key, lane, "offset", batch DESC, kind)
                        SELECT w.* FROM wanted w LEFT JOIN staged s USING (key, lane, "offset")
                        WHERE CASE WHEN w.kind = %3$d THEN s.kind <> %3$d
                                   ELSE (w.kind, w.micros, w.lifts, w.digest, w.position, w."values", w.origin) IS DISTINCT FROM
                                        (s.kind, s.micros, s.lifts, s.digest, s.position, s."values", s.origin) END
                        UNION ALL
                        SELECT batch, micros, "offset", import_id, lane, %3$d::smallint, lifts, NULL, key, NULL, NULL, NULL
                        FROM staged s
                        WHERE kind <> %3$d AND (lane, "offset") IN (SELECT lane, "offset" FROM pg_temp.released)
                          AND NOT EXISTS (SELECT FROM wanted w WHERE (w.key, w.lane, w."offset") = (s.key, s.lane, s."offset"))""".formatted(batch.observations(), entity.id(), Observation.Kind.ABSENT.code()))
                .execute();
        connection.execute("""
                INSERT INTO %s
                SELECT ?, micros, "offset", import_id, lane, kind, lifts, digest, key, position, "values", origin
                FROM pg_temp.revision""".formatted(batch.observations()), batch.number());
        batch.list("SELECT key, min(\"offset\") AS line FROM pg_temp.revision GROUP BY key");
    }

    /** Stages the truncations that are new or changed, and withdraws those that the events no longer give. */
    private void stageTruncations(BatchWriter batch) {
        int changed = connection
                .createUpdate("""
                        INSERT INTO stg.truncation (entity, batch, withdrawn, %1$s)
                        SELECT :entity, :batch, false, * FROM (
                            SELECT %1$s FROM pg_temp.standing_truncation
                            EXCEPT SELECT %1$s FROM stg.standing_truncation WHERE entity = :entity) changed
                        UNION ALL
                        SELECT :entity, :batch, true, %1$s FROM stg.standing_truncation
                        WHERE entity = :entity AND import_id = ANY(:imports)
                          AND (lane, "offset") NOT IN (SELECT lane, "offset" FROM pg_temp.standing_truncation)""".formatted(StagingReader.TRUNCATION_COLUMNS))
                .bind("entity", entity.id())
                .bind("batch", batch.number())
                .bindArray(
                        "imports",
                        Integer.class,
                        imports.stream().map(Import::id).toList())
                .execute();
        if (changed > 0) {
            batch.scope(StagedBatch.Scope.ALL);
        }
    }

    private void replaceRejects(BatchWriter batch, long job) {
        WithdrawnRejectStore.withdraw(
                batch, "lane IS NOT NULL AND (lane, position) IN (SELECT lane, position FROM pg_temp.withdrawn)", """
                (job, position) IN (
                    SELECT s.job, w.position FROM pg_temp.withdrawn w
                    JOIN stg.lane l ON l.id = w.lane JOIN stg.stream s USING (import_id))""");
        // A joined row goes on naming its withdrawn reject, so that it can withdraw that again if it is put back.
        connection.execute("""
                UPDATE pg_temp.joined_row copy SET place = stored.place FROM stg.joined_row stored
                WHERE (copy.row_id, copy.lane, copy."offset") = (stored.row_id, stored.lane, stored."offset")
                  AND copy.place IS NULL AND stored.place IS NOT NULL""");
        connection.execute(
                "INSERT INTO stg.reject (correction, %1$s) SELECT ?, %1$s FROM pg_temp.reject ORDER BY id"
                        .formatted(RejectStore.COLUMNS),
                job);
        connection.execute(
                "INSERT INTO cls.rule_error (correction, %1$s) SELECT ?, %1$s FROM pg_temp.rule_error ORDER BY id"
                        .formatted(RejectStore.RULE_COLUMNS),
                job);
    }

    private void replaceMemory(Import anImport) {
        StateStore.stored(connection, anImport.id()).clear(StateStore.TABLES);
        StateStore.TABLES.forEach(table -> connection.execute(
                "INSERT INTO stg.%1$s SELECT * FROM pg_temp.%1$s WHERE import_id = ?".formatted(table), anImport.id()));
        String advance = "UPDATE stg.stream SET revision = revision + 1 WHERE import_id = ? AND revision = ?";
        if (connection.execute(advance, anImport.id(), revisions.get(anImport.id())) == 0) {
            throw new Outdated();
        }
    }
}
