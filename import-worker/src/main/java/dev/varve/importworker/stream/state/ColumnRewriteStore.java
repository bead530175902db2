package dev.varve.importworker.stream.state;

import dev.varve.fold.memory.WindowedList;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;

/** Changes values in place with a Java function, in those rows of a table that meet an SQL condition. */
public record ColumnRewriteStore(Handle connection, String table, String condition) {
    /** At most a megabyte of a table is rewritten at a time. */
    private static final int MOST_BLOCKS = 128;

    /**
     * Applies {@code change} to a column, some blocks of the table at a time. An updated row may move to a later block
     * and be met again, so {@code change} must leave its own results as they are.
     */
    public <T> void rewrite(String column, Class<T> type, UnaryOperator<T> change) {
        long blocks = connection
                .select("SELECT pg_relation_size(?::regclass) / current_setting('block_size')::int", table)
                .mapTo(long.class)
                .one();
        String select =
                "SELECT ctid::text AS address, %s AS content FROM %s WHERE ctid >= ?::tid AND ctid < ?::tid AND %1$s IS NOT NULL AND %s"
                        .formatted(column, table, condition);
        // Large values lie outside their block, which may point to a hundred of them.
        long widest = connection
                .select("SELECT coalesce(max(octet_length(%s)), 0) FROM %s WHERE %s"
                        .formatted(column, table, condition))
                .mapTo(long.class)
                .one();
        long atATime = Math.min(MOST_BLOCKS, 1 + WindowedList.WINDOW_BYTES / (1 + 100 * widest));
        for (long block = 0; block < blocks; block += atATime) {
            try (PreparedBatch updates =
                    connection.prepareBatch("UPDATE %s SET %s = ? WHERE ctid = ?::tid".formatted(table, column))) {
                connection
                        .select(select, "(" + block + ",0)", "(" + (block + atATime) + ",0)")
                        .map((row, context) -> Map.entry(row.getString("address"), type.cast(row.getObject("content"))))
                        .forEach(row -> {
                            T changed = change.apply(row.getValue());
                            if (!Objects.deepEquals(changed, row.getValue())) {
                                updates.add(changed, row.getKey());
                            }
                        });
                updates.execute();
            }
        }
    }
}
