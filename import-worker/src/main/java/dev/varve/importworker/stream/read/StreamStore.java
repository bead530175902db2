package dev.varve.importworker.stream.read;

import dev.varve.importworker.job.JobLockStore;
import dev.varve.importworker.staging.StagingDatabase;
import dev.varve.importworker.stream.correct.StreamCorrection;
import dev.varve.importworker.stream.drift.KnownColumnStore;
import dev.varve.importworker.stream.drift.KnownColumns;
import dev.varve.importworker.stream.join.SourceRowTable;
import dev.varve.importworker.stream.state.SourcePartition;
import dev.varve.importworker.stream.state.StateStore;
import dev.varve.model.Import;
import dev.varve.model.Model;
import dev.varve.model.error.Refusal;
import dev.varve.model.json.Json;
import dev.varve.protocol.message.JobReport;
import jakarta.inject.Singleton;
import java.sql.Array;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The state of the imports that read topics: their lanes, their offsets and whether they run. */
@Singleton
public class StreamStore {
    private final StagingDatabase database;
    private final JobLockStore locks;

    StreamStore(StagingDatabase database, JobLockStore locks) {
        this.locks = locks;
        this.database = database;
    }

    /**
     * An import as the model has it, with the names of its joins' sides, and its warnings of unseen columns.
     *
     * @param digest of all that the model says about the import, its entity and its source
     */
    public record Stream(
            int entity,
            Import definition,
            String digest,
            List<String> topics,
            List<String> sides,
            Function<KnownColumns, List<String>> columnWarnings) {}

    /** Stores those of the model's streams that are new or changed, one by one, unless a later model is known. */
    public void follow(Model model, List<Stream> streams) {
        for (Stream stream : changed(streams)) {
            database.unlessOutdated(model.version(), transaction -> follow(transaction, stream));
        }
    }

    /** Those that are not stored as they are given. */
    public List<Stream> changed(List<Stream> streams) {
        Map<Integer, String> stored = digests();
        return streams.stream()
                .filter(stream ->
                        !stream.digest().equals(stored.get(stream.definition().id())))
                .toList();
    }

    /** Removes all traces of the streams that the model lacks, unless a later model is known. */
    public void removeOthers(Model model, List<Stream> streams) {
        Set<Integer> others = new HashSet<>(digests().keySet());
        streams.forEach(stream -> others.remove(stream.definition().id()));
        others.forEach(
                importId -> database.unlessOutdated(model.version(), transaction -> remove(transaction, importId)));
    }

    /** By import; one that is removed, or not added yet, is absent. */
    public Map<Integer, StreamProgress> progress(List<Integer> imports) {
        return database.jdbi().withHandle(handle -> progress(handle, imports));
    }

    public StreamProgress progress(int importId) {
        StreamProgress progress = progress(List.of(importId)).get(importId);
        if (progress == null) {
            throw new Refusal("The import was removed meanwhile.");
        }
        return progress;
    }

    /** Gives lanes to those of the partitions that have none. */
    public void open(int importId, List<SourcePartition> partitions) {
        database.jdbi().useTransaction(transaction -> partitions.forEach(lane -> open(transaction, importId, lane)));
    }

    public void noteMissing(int importId, List<String> topics) {
        execute("UPDATE stg.stream SET missing = ? WHERE import_id = ?", topics.toArray(String[]::new), importId);
    }

    public void noteEnds(List<SourcePartition> lanes) {
        for (SourcePartition lane : lanes) {
            execute(
                    "UPDATE stg.lane SET end_offset = ? WHERE id = ? AND end_offset <> ?",
                    lane.end(),
                    lane.id(),
                    lane.end());
        }
    }

    public void noteDiverged(SourcePartition lane) {
        execute("UPDATE stg.lane SET diverged = true WHERE id = ?", lane.id());
    }

    public void noteTrouble(int importId, @Nullable String trouble) {
        execute("UPDATE stg.stream SET trouble = ?::text WHERE import_id = ?", trouble, importId);
    }

    /** Stops the import, unless the lane has moved since the loss was seen. */
    public void stop(int importId, SourcePartition lane, String reason) {
        execute("""
                UPDATE stg.stream SET halt = 'stopped', halt_detail = ?
                WHERE import_id = ? AND halt IS NULL
                  AND EXISTS (SELECT FROM stg.lane WHERE id = ? AND next_offset = ? AND NOT retired)""", reason, importId, lane.id(), lane.next());
    }

    /** No batch of those imports commits after this. An import that is halted already keeps its reason. */
    public void pause(List<Integer> imports, String reason, JobReport end) {
        locks.endWith(
                end,
                transaction -> imports.forEach(importId -> transaction.execute(
                        "UPDATE stg.stream SET halt = 'paused', halt_detail = ? WHERE import_id = ? AND halt IS NULL",
                        reason,
                        importId)));
    }

    /** Lets each of the imports run, past its losses. */
    public void resume(Map<Integer, List<LostEvents>> skipped, JobReport end) {
        locks.endWith(end, transaction -> skipped.forEach((importId, losses) -> resume(transaction, importId, losses)));
    }

    private static void resume(Handle transaction, int importId, List<LostEvents> skipped) {
        transaction.execute("UPDATE stg.stream SET halt = NULL, halt_detail = NULL WHERE import_id = ?", importId);
        for (LostEvents loss : skipped) {
            SourcePartition onward = loss.onward();
            if (onward != null && onward.id() == loss.lane().id()) {
                transaction.execute(
                        "UPDATE stg.lane SET next_offset = greatest(next_offset, ?), gap_end = ?, end_offset = ? WHERE id = ?",
                        onward.next(),
                        onward.next(),
                        onward.end(),
                        onward.id());
            } else {
                transaction.execute(
                        "UPDATE stg.lane SET retired = true WHERE id = ?",
                        loss.lane().id());
                if (onward != null) {
                    open(transaction, importId, onward);
                }
            }
            transaction.execute(
                    "UPDATE stg.lane SET end_at_gap = greatest(next_offset, end_offset) WHERE import_id = ? AND topic = ?",
                    importId,
                    loss.lane().topic());
        }
    }

    /** Why the import is stopped until the model changes, if it is. */
    public Optional<String> modelStop(int importId) {
        return database.jdbi()
                .withHandle(handle -> handle.select(
                                "SELECT stop_reason FROM stg.stream, stg.model WHERE import_id = ? AND stopped_version >= version",
                                importId)
                        .mapTo(String.class)
                        .findOne());
    }

    private void execute(String sql, @Nullable Object... arguments) {
        database.jdbi().useHandle(handle -> handle.execute(sql, arguments));
    }

    private static void open(Handle handle, int importId, SourcePartition lane) {
        handle.execute(
                """
                INSERT INTO stg.lane (import_id, topic, topic_id, partition, next_offset, end_offset, gap_end, end_at_gap)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING""",
                importId,
                lane.topic(),
                lane.topicId(),
                lane.partition(),
                lane.next(),
                lane.end(),
                lane.next(),
                lane.end());
    }

    /** One statement, so that the offsets belong to the revision. A correction halts its import while it runs. */
    private static Map<Integer, StreamProgress> progress(Handle handle, List<Integer> imports) {
        return handle.createQuery("""
                        SELECT s.import_id,
                               halt IS NOT NULL OR stopped_version >= (SELECT version FROM stg.model)
                                   OR NOT pg_try_advisory_xact_lock_shared(%s, s.import_id),
                               revision,
                               EXISTS (SELECT FROM stg.changed_row c WHERE c.import_id = s.import_id),
                               missing, id, topic, topic_id, partition, next_offset, end_offset, diverged
                        FROM stg.stream s
                        LEFT JOIN stg.lane l ON l.import_id = s.import_id AND NOT retired
                        WHERE s.import_id = ANY(:imports)
                        ORDER BY id""".formatted(StreamCorrection.LOCK))
                .bindArray("imports", Integer.class, imports)
                .reduceResultSet(new HashMap<Integer, StreamProgress>(), (found, row, context) -> {
                    StreamProgress progress = found.get(row.getInt(1));
                    if (progress == null) {
                        progress = new StreamProgress(
                                row.getBoolean(2),
                                row.getLong(3),
                                row.getBoolean(4),
                                texts(row.getArray(5)),
                                new ArrayList<>());
                        found.put(row.getInt(1), progress);
                    }
                    if (row.getObject(6) != null) {
                        progress.lanes().add(SourcePartition.read(row));
                    }
                    return found;
                });
    }

    private static List<String> texts(Array array) throws SQLException {
        return List.of((String[]) array.getArray());
    }

    private Map<Integer, String> digests() {
        return database.jdbi()
                .withHandle(handle -> handle.select("SELECT import_id, coalesce(definition, '') FROM stg.stream")
                        .map((row, context) -> Map.entry(row.getInt(1), row.getString(2)))
                        .collectToMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    private static void remove(Handle transaction, int importId) {
        transaction.execute("DELETE FROM stg.stream WHERE import_id = ?", importId);
        transaction.execute("DELETE FROM stg.reject WHERE import_id = ? AND lane IS NOT NULL", importId);
        StateStore.stored(transaction, importId).clear(StateStore.TABLES);
    }

    private static void follow(Handle transaction, Stream stream) {
        Import definition = stream.definition();
        StateStore memory = StateStore.stored(transaction, definition.id());
        String joins = Json.write(definition.joins());
        boolean relinks = transaction
                .select(
                        "SELECT EXISTS (SELECT FROM stg.stream WHERE import_id = ? AND joins <> ?)",
                        definition.id(),
                        joins)
                .mapTo(boolean.class)
                .one();
        if (relinks) {
            // The entity's lock keeps batches out. The rows below come last, since the watcher of all imports needs
            // them.
            transaction.execute("SELECT FROM stg.entity WHERE id = ? FOR NO KEY UPDATE", stream.entity());
            new SourceRowTable(memory).relink(stream.sides());
        }
        // The new revision keeps a batch or a correction that was made with the earlier model from committing.
        transaction.execute(
                """
                INSERT INTO stg.stream (import_id, job, topics, joins, definition) VALUES (?, ?, ?, ?, ?)
                ON CONFLICT (import_id) DO UPDATE
                SET job = excluded.job, topics = excluded.topics, joins = excluded.joins,
                    definition = excluded.definition, revision = stream.revision + 1""",
                definition.id(),
                definition.streamJob(),
                stream.topics().toArray(String[]::new),
                joins,
                stream.digest());
        new KnownColumnStore(memory).warn(stream.columnWarnings());
        if (relinks) {
            transaction.execute("UPDATE stg.lane SET joined_offset = 0 WHERE import_id = ?", definition.id());
        }
    }
}
