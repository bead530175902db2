package dev.varve.importworker.stream.state;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.varve.importworker.capture.source.SourceColumn;
import dev.varve.importworker.staging.StagingDatabase;
import dev.varve.importworker.stream.join.SourceRowTable;
import dev.varve.importworker.stream.spelling.Collation;
import dev.varve.model.Import;
import dev.varve.model.Names;
import dev.varve.model.json.Json;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** What captures have stored about the columns behind their topics. Other topics have no such columns. */
@Singleton
public class CapturedColumns {
    /** Each takes about 3 MB. */
    private static final int COLLATIONS_IN_MEMORY = 8;

    private final StagingDatabase database;
    private final LoadingCache<Integer, @Nullable String[]> weights;

    CapturedColumns(StagingDatabase database) {
        this.database = database;
        this.weights =
                CacheBuilder.newBuilder().maximumSize(COLLATIONS_IN_MEMORY).build(CacheLoader.from(this::readWeights));
    }

    /** By name. */
    public Map<String, SourceColumn> of(String topic) {
        return database.jdbi().withHandle(handle -> of(handle, topic));
    }

    public static Map<String, SourceColumn> of(Handle handle, String topic) {
        return handle.select("""
                        SELECT c.name, kind, precedence, pad_space, collation_name
                        FROM stg.source_column c JOIN stg.captured_table t ON t.id = table_id WHERE topic = ?""", topic)
                .map((row, context) -> new SourceColumn(
                        row.getString(1),
                        SourceColumn.Kind.valueOf(row.getString(2)),
                        row.getInt(3),
                        row.getBoolean(4),
                        row.getString(5)))
                .collectToMap(SourceColumn::name, column -> column);
    }

    public Collation collation(String source, SourceColumn column) {
        if (column.collation() == null) {
            return new Collation(null, column.padSpace());
        }
        int id = database.jdbi()
                .withHandle(handle -> handle.select(
                                "SELECT id FROM stg.source_collation WHERE source = ? AND name = ?",
                                source,
                                column.collation())
                        .mapTo(int.class)
                        .one());
        return new Collation(weights.getUnchecked(id), column.padSpace());
    }

    private @Nullable String[] readWeights(int collation) {
        return database.jdbi()
                .withHandle(handle -> handle.select("SELECT weights FROM stg.source_collation WHERE id = ?", collation)
                        .map((row, context) -> (String[]) row.getArray(1).getArray())
                        .one());
    }

    /** Has the imports that join on any of those columns link their rows afresh, as the columns compare now. */
    public static void rejoin(Handle transaction, String topic, List<String> columns) {
        Map<Integer, String> joins = transaction
                .select("SELECT import_id, joins FROM stg.stream WHERE ? = ANY(topics) AND NOT joins_exactly", topic)
                .map((row, context) -> Map.entry(row.getInt(1), row.getString(2)))
                .collectToMap(Map.Entry::getKey, Map.Entry::getValue);
        joins.forEach((importId, json) -> {
            if (Stream.of(Json.read(json, Import.Join[].class)).anyMatch(join -> mayCompare(join, columns))) {
                transaction.execute("UPDATE stg.stream SET revision = revision + 1 WHERE import_id = ?", importId);
                transaction.execute("UPDATE stg.lane SET joined_offset = 0 WHERE import_id = ?", importId);
                new SourceRowTable(StateStore.stored(transaction, importId)).relink();
            }
        });
    }

    /** A join's column may have an alias before it. */
    private static boolean mayCompare(Import.Join join, List<String> columns) {
        return Stream.concat(join.left().stream(), join.right().stream())
                .map(Names::database)
                .anyMatch(compared -> columns.stream().map(Names::database).anyMatch(compared::endsWith));
    }
}
