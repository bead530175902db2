package dev.varve.importworker.capture.columns;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.varve.importworker.capture.source.SourceColumn;
import dev.varve.importworker.staging.StagingDatabase;
import dev.varve.mapping.join.JoinEquality;
import jakarta.inject.Singleton;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** What captures have stored about the columns behind their topics. Other topics have no such columns. */
@Singleton
public class SourceColumnStore {
    /** Each takes about 3 MB. */
    private static final int COLLATIONS_IN_MEMORY = 8;

    private final StagingDatabase database;
    private final LoadingCache<Integer, @Nullable String[]> weights;

    public SourceColumnStore(StagingDatabase database) {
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

    public JoinEquality collation(String source, SourceColumn column) {
        if (column.collation() == null) {
            return new JoinEquality(null, column.padSpace());
        }
        int id = database.jdbi()
                .withHandle(handle -> handle.select(
                                "SELECT id FROM stg.source_collation WHERE source = ? AND name = ?",
                                source,
                                column.collation())
                        .mapTo(int.class)
                        .one());
        return new JoinEquality(weights.getUnchecked(id), column.padSpace());
    }

    private @Nullable String[] readWeights(int collation) {
        return database.jdbi()
                .withHandle(handle -> handle.select("SELECT weights FROM stg.source_collation WHERE id = ?", collation)
                        .map((row, context) -> (String[]) row.getArray(1).getArray())
                        .one());
    }
}
