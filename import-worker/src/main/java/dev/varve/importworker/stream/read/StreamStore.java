package dev.varve.importworker.stream.read;

import dev.varve.importworker.staging.RejectStore;
import dev.varve.importworker.staging.StagingDatabase;
import dev.varve.importworker.stream.drift.KnownColumnStore;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.join.SourceRowTable;
import dev.varve.importworker.stream.state.SourcePartition;
import dev.varve.importworker.stream.state.StateStore;
import dev.varve.importworker.stream.state.StreamTable;
import dev.varve.model.Model;
import dev.varve.model.error.Refusal;
import dev.varve.model.json.Json;
import jakarta.inject.Singleton;
import java.sql.ResultSet;
import java.sql.SQLException;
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
import org.jdbi.v3.core.statement.StatementContext;

/** Keeps the stored streams in step with the model, and reads where each stands. */
@Singleton
public record StreamStore(StagingDatabase database) {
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

    boolean areStored(List<Integer> importIds) {
        return storedDigests().keySet().containsAll(importIds);
    }

    /** Removes the streams that the model lacks, with their state and rejects, unless staging follows a later model by then. */
    void removeOthers(Model model) {
        Set<Integer> others = new HashSet<>(storedDigests().keySet());
        model.entities()
                .forEach(entity -> model.streamImports(entity).forEach(anImport -> others.remove(anImport.id())));
        others.forEach(importId -> database.unlessOutdated(model.version(), transaction -> {
            StreamTable.of(transaction, importId).delete();
            RejectStore.removeRejectedEvents(transaction, importId);
            StateStore.stored(transaction, importId).clear(StateStore.TABLES);
        }));
    }

    /** By import id, without those that are not stored. It is one statement, so that offsets and revision agree. */
    Map<Integer, StreamProgress> progress(List<Integer> importIds) {
        String sql = """
                SELECT stream.import_id, revision, missing,
                       halt IS NOT NULL OR stopped_version >= (SELECT version FROM stg.model) OR NOT %s AS halted,
                       EXISTS (SELECT FROM stg.changed_row c WHERE c.import_id = stream.import_id) AS unsettled,
                       id, topic, topic_id, partition, next_offset, end_offset, diverged
                FROM stg.stream LEFT JOIN stg.lane l ON l.import_id = stream.import_id AND NOT retired
                WHERE stream.import_id = ANY(:imports)
                ORDER BY id""".formatted(StreamTable.NO_CORRECTION);
        return database.jdbi()
                .withHandle(handle -> handle.createQuery(sql)
                        .bindArray("imports", Integer.class, importIds)
                        .reduceResultSet(new HashMap<>(), StreamStore::addPartition));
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

    void withStream(int importId, Consumer<StreamTable> change) {
        database.jdbi().useHandle(handle -> change.accept(StreamTable.of(handle, importId)));
    }

    void stopForLoss(LagCheck check) {
        SourcePartition lost = check.losses().get(0).partition();
        withStream(check.streamImport().id(), stream -> stream.stopForLoss(lost, check.stopMessage()));
    }

    Optional<String> stopUntilNextModel(int importId) {
        return database.jdbi()
                .withHandle(handle -> StreamTable.of(handle, importId).stopUntilNextModel());
    }

    private static Map<Integer, StreamProgress> addPartition(
            Map<Integer, StreamProgress> found, ResultSet row, StatementContext context) throws SQLException {
        StreamProgress progress = found.get(row.getInt("import_id"));
        if (progress == null) {
            progress = new StreamProgress(
                    row.getBoolean("halted"),
                    row.getLong("revision"),
                    row.getBoolean("unsettled"),
                    List.of((String[]) row.getArray("missing").getArray()),
                    new ArrayList<>());
            found.put(row.getInt("import_id"), progress);
        }
        if (row.getObject("id") != null) {
            progress.partitions().add(SourcePartition.read(row));
        }
        return found;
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
        boolean joinsChanged = StreamTable.of(transaction, importId).hasOtherJoins(streamImport.definition());
        if (joinsChanged) {
            // The entity's lock keeps batches out. The rows of stg.stream and stg.lane are locked only after this long
            // step, since the watcher of the whole cluster needs them.
            transaction.execute(
                    "SELECT FROM stg.entity WHERE id = ? FOR NO KEY UPDATE",
                    streamImport.entity().id());
            new SourceRowTable(state).relink(streamImport.sides());
        }
        StreamTable.save(transaction, streamImport.definition(), streamImport.topics(), digest(streamImport));
        new KnownColumnStore(state).renewWarnings(streamImport);
        if (joinsChanged) {
            new SourcePartitionTable(transaction).resetJoinedOffsets(importId);
        }
    }
}
