package dev.varve.importworker.stream.read;

import dev.varve.importworker.staging.StagingDatabase;
import dev.varve.importworker.stream.drift.KnownColumnStore;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.join.SourceRowTable;
import dev.varve.importworker.stream.state.SourcePartition;
import dev.varve.importworker.stream.state.StateStore;
import dev.varve.model.error.Refusal;
import dev.varve.model.json.Json;
import dev.varve.model.value.ValueText;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.commons.codec.digest.DigestUtils;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * The table {@code stg.stream}: each stream's definition, its {@linkplain StreamProgress#revision revision} and whether
 * it runs. The static methods work within a transaction of the caller's.
 *
 * <p>A stream can be held in three ways. {@code halt} is set by a pause, a failed rule or lost events, and lasts until
 * {@code varve resume}. {@code stopped_version} is set by an event that doesn't fit the model or by a failure, and
 * lasts until there is a later model. A correction holds an advisory lock while it runs.
 */
@Singleton
public class StreamStore {
    /** With an import's id, the advisory lock that a correction holds and that a batch must be able to share. */
    private static final String CORRECTION_LOCK = "hashtext('varve stream')";

    private final StagingDatabase database;

    public StreamStore(StagingDatabase database) {
        this.database = database;
    }

    /** Stores the imports that are new or changed, one by one, unless staging follows a later model by then. */
    public void saveChanged(int modelVersion, List<StreamImport> imports) {
        changed(imports)
                .forEach(anImport -> database.unlessOutdated(modelVersion, transaction -> save(transaction, anImport)));
    }

    /** Those of the imports that are stored with another definition, or not at all. */
    public List<StreamImport> changed(List<StreamImport> imports) {
        Map<Integer, String> stored = storedDigests();
        return imports.stream()
                .filter(anImport -> !digest(anImport).equals(stored.get(anImport.id())))
                .toList();
    }

    /** Removes all other streams with their state and rejects, unless staging follows a later model by then. */
    void removeOthers(int modelVersion, List<StreamImport> imports) {
        Set<Integer> others = new HashSet<>(storedDigests().keySet());
        imports.forEach(anImport -> others.remove(anImport.id()));
        others.forEach(importId -> database.unlessOutdated(modelVersion, transaction -> {
            transaction.execute("DELETE FROM stg.stream WHERE import_id = ?", importId);
            transaction.execute("DELETE FROM stg.reject WHERE import_id = ? AND lane IS NOT NULL", importId);
            StateStore.stored(transaction, importId).clear(StateStore.TABLES);
        }));
    }

    /** By import id, without those that are not stored. It is one statement, so that offsets and revision agree. */
    Map<Integer, StreamProgress> progress(List<Integer> importIds) {
        return database.jdbi()
                .withHandle(handle -> handle.createQuery("""
                        SELECT s.import_id, revision, missing,
                               halt IS NOT NULL OR stopped_version >= (SELECT version FROM stg.model)
                                   OR NOT pg_try_advisory_xact_lock_shared(%s, s.import_id) AS halted,
                               EXISTS (SELECT FROM stg.changed_row c WHERE c.import_id = s.import_id) AS unsettled,
                               id, topic, topic_id, partition, next_offset, end_offset, diverged
                        FROM stg.stream s
                        LEFT JOIN stg.lane l ON l.import_id = s.import_id AND NOT retired
                        WHERE s.import_id = ANY(:imports)
                        ORDER BY id""".formatted(CORRECTION_LOCK))
                        .bindArray("imports", Integer.class, importIds)
                        .reduceResultSet(new HashMap<Integer, StreamProgress>(), (found, row, context) -> {
                            StreamProgress progress = found.get(row.getInt("import_id"));
                            if (progress == null) {
                                progress = new StreamProgress(
                                        row.getBoolean("halted"),
                                        row.getLong("revision"),
                                        row.getBoolean("unsettled"),
                                        List.of((String[])
                                                row.getArray("missing").getArray()),
                                        new ArrayList<>());
                                found.put(row.getInt("import_id"), progress);
                            }
                            if (row.getObject("id") != null) {
                                progress.partitions().add(SourcePartition.read(row));
                            }
                            return found;
                        }));
    }

    public StreamProgress progress(int importId) {
        StreamProgress progress = progress(List.of(importId)).get(importId);
        if (progress == null) {
            throw new Refusal("The import was removed meanwhile.");
        }
        return progress;
    }

    void withPartitions(Consumer<SourcePartitionTable> change) {
        database.jdbi().useHandle(handle -> change.accept(new SourcePartitionTable(handle)));
    }

    void setMissingTopics(int importId, List<String> topics) {
        execute("UPDATE stg.stream SET missing = ? WHERE import_id = ?", topics.toArray(String[]::new), importId);
    }

    /** Stores what the stream waits for; null if it runs. */
    void setTrouble(int importId, @Nullable String trouble) {
        execute("UPDATE stg.stream SET trouble = ?::text WHERE import_id = ?", trouble, importId);
    }

    /** Does nothing if the partition has moved since the loss was seen, as after {@code resume --skip-lost}. */
    void stopForLoss(int importId, SourcePartition partition, String reason) {
        execute("""
                UPDATE stg.stream SET halt = 'stopped', halt_detail = ?
                WHERE import_id = ? AND halt IS NULL
                  AND EXISTS (SELECT FROM stg.lane WHERE id = ? AND next_offset = ? AND NOT retired)""", reason, importId, partition.id(), partition.next());
    }

    /** Why the stream is stopped until the model changes, if it is. */
    Optional<String> stopUntilNextModel(int importId) {
        return database.jdbi()
                .withHandle(handle -> handle.select(
                                "SELECT stop_reason FROM stg.stream, stg.model WHERE import_id = ? AND stopped_version >= version",
                                importId)
                        .mapTo(String.class)
                        .findOne());
    }

    /** No batch of the stream commits after this. A stream that is halted already keeps its reason. */
    static void pause(Handle transaction, int importId, String reason) {
        transaction.execute(
                "UPDATE stg.stream SET halt = 'paused', halt_detail = ? WHERE import_id = ? AND halt IS NULL",
                reason,
                importId);
    }

    static void resume(Handle transaction, int importId, List<LostEvents> skipped) {
        transaction.execute("UPDATE stg.stream SET halt = NULL, halt_detail = NULL WHERE import_id = ?", importId);
        skipped.forEach(loss -> new SourcePartitionTable(transaction).skip(importId, loss));
    }

    /**
     * Moves the stream past a batch. False if it has moved or is held, and the caller must then roll back.
     *
     * @param batch the number of the staged batch, or 0 if the records have staged nothing
     */
    static boolean advance(Handle transaction, int importId, StreamAdvance advance, long batch) {
        int updated = transaction
                .createUpdate("""
                        UPDATE stg.stream
                        SET revision = revision + :raises::int, last_batch = greatest(last_batch, :batch),
                            halt = CASE WHEN :pause::text IS NOT NULL THEN 'paused' END, halt_detail = :pause
                        WHERE import_id = :import AND revision = :revision AND halt IS NULL
                          AND pg_try_advisory_xact_lock_shared(%s, import_id)""".formatted(CORRECTION_LOCK))
                .bind("import", importId)
                .bind("batch", batch)
                .bind("raises", advance.raisesRevision())
                .bind("revision", advance.revision())
                .bind("pause", advance.pause())
                .execute();
        StreamAdvance.Stop stop = advance.stop();
        if (updated == 1 && stop != null) {
            transaction.execute(
                    """
                    UPDATE stg.stream SET stop_reason = ?, lost_columns = ?, stopped_version = ?, stopped_by_failure = false
                    WHERE import_id = ? AND stopped_version <= ?""",
                    ValueText.storable(stop.reason()),
                    stop.lostColumns().toArray(String[]::new),
                    stop.modelVersion(),
                    importId,
                    stop.modelVersion());
        }
        return updated == 1 && new SourcePartitionTable(transaction).advance(importId, advance.nextOffsets());
    }

    /**
     * Holds the stream still until the connection releases its advisory locks. Returns its revision, or nothing if the
     * import was removed.
     */
    public static Optional<Long> holdForCorrection(Handle connection, int importId) {
        connection.execute("SELECT pg_advisory_lock(" + CORRECTION_LOCK + ", ?)", importId);
        return connection
                .select("SELECT revision FROM stg.stream WHERE import_id = ?", importId)
                .mapTo(long.class)
                .findOne();
    }

    /** Keeps whatever was computed from the stream's earlier state from committing. Returns the new revision, if any. */
    public static Optional<Long> raiseRevision(Handle transaction, int importId) {
        return transaction
                .select(
                        "UPDATE stg.stream SET revision = revision + 1 WHERE import_id = ? RETURNING revision",
                        importId)
                .mapTo(long.class)
                .findOne();
    }

    private void execute(String sql, @Nullable Object... arguments) {
        database.jdbi().useHandle(handle -> handle.execute(sql, arguments));
    }

    private Map<Integer, String> storedDigests() {
        return database.jdbi()
                .withHandle(
                        handle -> handle.select("SELECT import_id, coalesce(definition, '') AS digest FROM stg.stream")
                                .map((row, context) -> Map.entry(row.getInt("import_id"), row.getString("digest")))
                                .collectToMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** Covers all that the model says about the import, its entity and its source. */
    private static String digest(StreamImport streamImport) {
        return DigestUtils.sha256Hex(Json.write(streamImport));
    }

    private static void save(Handle transaction, StreamImport streamImport) {
        int importId = streamImport.id();
        StateStore state = StateStore.stored(transaction, importId);
        String joins = Json.write(streamImport.definition().joins());
        boolean joinsChanged = transaction
                .select("SELECT EXISTS (SELECT FROM stg.stream WHERE import_id = ? AND joins <> ?)", importId, joins)
                .mapTo(boolean.class)
                .one();
        if (joinsChanged) {
            // The entity's lock keeps batches out. The rows of stg.stream and stg.lane are locked only after this long
            // step, since the watcher of the whole cluster needs them.
            transaction.execute(
                    "SELECT FROM stg.entity WHERE id = ? FOR NO KEY UPDATE",
                    streamImport.entity().id());
            new SourceRowTable(state).relink(streamImport.sides());
        }
        // The new revision keeps a batch or a correction that was made with the earlier model from committing.
        transaction.execute(
                """
                INSERT INTO stg.stream (import_id, job, topics, joins, definition) VALUES (?, ?, ?, ?, ?)
                ON CONFLICT (import_id) DO UPDATE
                SET job = excluded.job, topics = excluded.topics, joins = excluded.joins,
                    definition = excluded.definition, revision = stream.revision + 1""",
                importId,
                streamImport.definition().streamJob(),
                streamImport.topics().toArray(String[]::new),
                joins,
                digest(streamImport));
        new KnownColumnStore(state).renewWarnings(streamImport);
        if (joinsChanged) {
            new SourcePartitionTable(transaction).resetJoinedOffsets(importId);
        }
    }
}
