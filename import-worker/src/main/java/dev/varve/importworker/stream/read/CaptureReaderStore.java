package dev.varve.importworker.stream.read;

import dev.varve.importworker.capture.state.CaptureReaders;
import dev.varve.importworker.stream.join.SourceRowTable;
import dev.varve.importworker.stream.state.StateStore;
import dev.varve.importworker.stream.state.StreamTable;
import dev.varve.model.DatabaseNames;
import dev.varve.model.Import;
import dev.varve.model.json.Json;
import jakarta.inject.Singleton;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/** Reads and changes, on a capture's behalf, the state of the imports that read its topics. */
@Singleton
class CaptureReaderStore implements CaptureReaders {
    @Override
    public void columnsChanged(Handle transaction, String topic, List<String> columns) {
        Map<Integer, String> joins = transaction
                .select("SELECT import_id, joins FROM stg.stream WHERE ? = ANY(topics) AND NOT joins_exactly", topic)
                .map((row, context) -> Map.entry(row.getInt("import_id"), row.getString("joins")))
                .collectToMap(Map.Entry::getKey, Map.Entry::getValue);
        joins.forEach((importId, json) -> {
            if (Stream.of(Json.read(json, Import.Join[].class)).anyMatch(join -> mayCompare(join, columns))) {
                StreamTable.of(transaction, importId).raiseRevision();
                new SourcePartitionTable(transaction).resetJoinedOffsets(importId);
                new SourceRowTable(StateStore.stored(transaction, importId)).relink();
            }
        });
    }

    @Override
    public boolean anyStoppedSince(Handle handle, Collection<Integer> imports, int modelVersion) {
        return handle.createQuery("""
                        SELECT EXISTS (SELECT FROM stg.stream
                                       WHERE import_id = ANY(:imports) AND (halt = 'stopped' OR stopped_version >= :version))""")
                .bindArray("imports", Integer.class, imports)
                .bind("version", modelVersion)
                .mapTo(boolean.class)
                .one();
    }

    @Override
    public void noteLastBatch(Handle transaction, int importId, long batch) {
        StreamTable.of(transaction, importId).setLastBatch(batch);
    }

    /** A join's column may have an alias before it. */
    private static boolean mayCompare(Import.Join join, List<String> columns) {
        return Stream.concat(join.left().stream(), join.right().stream())
                .map(DatabaseNames::normalize)
                .anyMatch(compared ->
                        columns.stream().map(DatabaseNames::normalize).anyMatch(compared::endsWith));
    }
}
