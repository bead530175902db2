package dev.varve.importworker.resync;

import com.google.common.collect.Lists;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.Origin;
import dev.varve.importworker.capture.state.SnapshotRequestStore;
import dev.varve.importworker.staging.BatchWriter;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.state.EventId;
import dev.varve.importworker.stream.state.StreamTable;
import dev.varve.model.Entity;
import dev.varve.model.value.Times;
import dev.varve.platform.database.ClockStore;
import dev.varve.platform.database.Databases;
import dev.varve.platform.staging.StagingViewStore;
import java.sql.Array;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.mapper.reflect.ConstructorMapper;

/** What a resync reads of the captures and streams that work for it, and what it changes in their state. */
record ResyncStore(Jdbi jdbi) {
    /** With more rejected keys than these, no key is deleted. */
    private static final int MOST_REJECTED_KEYS = 100_000;

    /** As in {@code stg.stream_states}. */
    record StreamState(String state, String detail) {
        boolean halted() {
            return state.equals("paused") || state.equals("stopped");
        }

        boolean waiting() {
            return state.equals("waiting");
        }
    }

    long now() {
        return Times.micros(jdbi.withHandle(ClockStore::now));
    }

    long lastBatch(Entity entity) {
        return jdbi.withHandle(
                handle -> StagingViewStore.latest(handle, entity.id()).lastBatch());
    }

    /** Empty until a worker has stored the stream. */
    Optional<StreamState> stream(StreamImport anImport) {
        return jdbi.withHandle(handle -> handle.select(
                        "SELECT state, coalesce(detail, '') AS detail FROM stg.stream_states WHERE import_id = ?",
                        anImport.id())
                .map(ConstructorMapper.of(StreamState.class))
                .findOne());
    }

    /** What keeps the capture from reading rows now. A failure's text may quote values, so it is left to the streams' jobs. */
    Optional<String> captureObstacle(String source) {
        return jdbi.withHandle(
                handle -> handle.select("""
                        SELECT CASE state WHEN 'failed' THEN 'its capture has failed, and tries again'
                                          WHEN 'starting' THEN coalesce(detail, 'its capture is starting') END
                        FROM stg.capture WHERE source = ?""", source).mapTo(String.class).findOne());
    }

    void requestSnapshots(long job, String source, Collection<String> tables) {
        jdbi.useHandle(handle -> new SnapshotRequestStore(handle).add(job, source, tables));
    }

    List<SnapshotRequestStore.Met> metRequests(long job) {
        return jdbi.withHandle(handle -> new SnapshotRequestStore(handle).met(job));
    }

    /** Whether all that comes before that offset of a captured table's topic is staged. */
    boolean hasStaged(StreamImport anImport, String topic, long end) {
        return jdbi.withHandle(handle -> handle.select("""
                        SELECT coalesce(max(next_offset), 0) >= ? FROM stg.stream_offsets
                        WHERE import_id = ? AND topic = ?""", end, anImport.id(), topic)
                .mapTo(boolean.class)
                .one());
    }

    /** Call it once the import has staged the snapshots. */
    ImportSnapshot snapshot(StreamImport anImport, Map<String, SnapshotRequestStore.Met> byTopic) {
        Set<Long> instants = new HashSet<>();
        Map<Integer, ImportSnapshot.Part> parts = new HashMap<>();
        return jdbi.withHandle(handle -> {
            byTopic.forEach((topic, met) -> {
                instants.addAll(met.instants());
                handle.select(
                                "SELECT id FROM stg.lane WHERE import_id = ? AND topic = ? AND NOT retired",
                                anImport.id(),
                                topic)
                        .mapTo(int.class)
                        .forEach(id ->
                                parts.put(id, new ImportSnapshot.Part(topic, met.startOffset(), met.endOffset())));
            });
            boolean hidesSourceTimes =
                    anImport.joined() && anImport.definition().time() != null;
            return new ImportSnapshot(
                    anImport.id(), instants, parts, hidesSourceTimes ? changes(handle, instants, parts) : null);
        });
    }

    private static Set<EventId> changes(Handle handle, Set<Long> instants, Map<Integer, ImportSnapshot.Part> parts) {
        Set<EventId> changes = new HashSet<>();
        handle.useTransaction(transaction -> parts.forEach((id, part) -> transaction
                .select("""
                        SELECT "offset", micros, origin FROM stg.source_row
                        WHERE lane = ? AND "offset" >= ? AND "offset" < ?""", id, part.start(), part.end())
                .setFetchSize(Databases.FETCH_ROWS)
                .map((row, context) -> Map.entry(
                        row.getLong("offset"),
                        Origin.sourceTime(Origin.fromBytes(row.getBytes("origin")), row.getLong("micros"))))
                .forEach(event -> {
                    if (!instants.contains(event.getValue())) {
                        changes.add(new EventId(id, event.getKey()));
                    }
                })));
        return changes;
    }

    /**
     * For an import with joins: deletes the kept rows that no snapshot has read, as after their deletes were skipped as
     * lost. They would otherwise go on being joined. A table with a rejected record is left alone.
     */
    void deleteUnreadRows(StreamImport anImport, ImportSnapshot snapshot) {
        jdbi.useTransaction(transaction -> {
            // The entity's lock keeps the stream's batches out.
            transaction.execute(
                    "SELECT FROM stg.entity WHERE id = ? FOR NO KEY UPDATE",
                    anImport.entity().id());
            int deleted = 0;
            for (Map.Entry<Integer, ImportSnapshot.Part> part : snapshot.parts().entrySet()) {
                List<String> sides = IntStream.range(0, anImport.topics().size())
                        .filter(side -> anImport.topics()
                                .get(side)
                                .equals(part.getValue().topic()))
                        .mapToObj(anImport.sides()::get)
                        .toList();
                deleted += deleteUnreadRows(
                        transaction, snapshot, part.getKey(), part.getValue().start(), sides);
            }
            if (deleted > 0) {
                StreamTable.of(transaction, anImport.id()).raiseRevision();
                transaction.execute("UPDATE stg.lane SET joined_offset = 0 WHERE import_id = ?", anImport.id());
            }
        });
    }

    /** Each delete stands at the last offset that the import has lost, which no {@code reprocess} can read again. */
    private static int deleteUnreadRows(
            Handle transaction, ImportSnapshot snapshot, int partitionId, long start, List<String> sides) {
        return transaction
                .createUpdate("""
                        WITH deleted AS (
                            INSERT INTO stg.source_row (import_id, row_id, lane, "offset", kind, micros, lifts, side)
                            SELECT :import, row_id, :lane, (SELECT gap_end - 1 FROM stg.lane WHERE id = :lane), :deleted,
                                   :time, false, side
                            FROM (SELECT DISTINCT ON (row_id) row_id, side, lane, "offset", kind FROM stg.source_row
                                  WHERE import_id = :import AND side = ANY(:sides)
                                  ORDER BY row_id, lane DESC, "offset" DESC) last
                            WHERE kind = :stated AND (lane <> :lane OR "offset" < :start)
                              AND NOT EXISTS (SELECT FROM stg.reject
                                              WHERE lane = :lane AND "offset" >= :start AND record <> '')
                            RETURNING import_id, side, row_id)
                        INSERT INTO stg.changed_row SELECT * FROM deleted ON CONFLICT DO NOTHING""")
                .bind("import", snapshot.importId())
                .bind("lane", partitionId)
                .bind("start", start)
                .bind("time", snapshot.lastInstant())
                .bind("stated", Observation.Kind.STATED.code())
                .bind("deleted", Observation.Kind.DELETED.code())
                .bindArray("sides", String.class, sides)
                .execute();
    }

    RejectedKeys rejects(Entity entity, List<ImportSnapshot> snapshots) {
        List<Map.Entry<Integer, ImportSnapshot.Part>> parts = snapshots.stream()
                .flatMap(snapshot -> snapshot.parts().entrySet().stream())
                .toList();
        return jdbi.withHandle(handle -> handle.createQuery("""
                        SELECT count(*) AS rows,
                               CASE WHEN count(key) = count(*) AND count(*) <= :most
                                    THEN coalesce(array_agg(key), '{}') END AS keys
                        FROM stg.reject JOIN unnest(:lanes::int[], :starts::bigint[]) part (lane, start) USING (lane)
                        WHERE entity = :entity AND "offset" >= start""")
                .bind("entity", entity.id())
                .bind("most", MOST_REJECTED_KEYS)
                .bindArray("lanes", Integer.class, Lists.transform(parts, Map.Entry::getKey))
                .bindArray(
                        "starts",
                        Long.class,
                        Lists.transform(parts, part -> part.getValue().start()))
                .map((row, context) -> {
                    Array keys = row.getArray("keys");
                    return new RejectedKeys(
                            row.getLong("rows"), keys == null ? null : Set.copyOf(List.of((String[]) keys.getArray())));
                })
                .one());
    }

    /** Makes the batch's rows those of a file that the job has merged into the import. */
    static void addFileJob(BatchWriter batch, long job, ImportSnapshot snapshot, long rows) {
        batch.transaction()
                .execute(
                        """
                        INSERT INTO stg.file_job (entity, batch, job, import_id, micros, mode, clear, chained, row_count)
                        VALUES (?, ?, ?, ?, ?, 'MERGE', false, false, ?)""",
                        batch.entity().id(),
                        batch.number(),
                        job,
                        snapshot.importId(),
                        snapshot.lastInstant(),
                        rows);
    }
}
