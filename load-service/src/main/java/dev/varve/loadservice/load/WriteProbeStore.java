package dev.varve.loadservice.load;

import dev.varve.loadservice.table.RowEncoder;
import dev.varve.platform.table.EntityTable;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongConsumer;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jdbi.v3.core.Handle;

/**
 * Finds out whether a table refuses every row, as under a user's required column without a default or a trigger that
 * always raises. Their errors look like those of one bad row. So it writes rows again that the table has taken before.
 */
public final class WriteProbeStore {
    private final Handle handle;
    private final EntityTable table;

    public WriteProbeStore(Handle handle, EntityTable table) {
        this.handle = handle;
        this.table = table;
    }

    /** Empty for a failure that is not PostgreSQL's. */
    public static String sqlState(Throwable failure) {
        SQLException sql = ExceptionUtils.throwableOfType(failure, SQLException.class);
        return sql == null ? "" : Objects.requireNonNullElse(sql.getSQLState(), "");
    }

    /** Whether inserting, or updating, fails with that SQL state for the unknown member and for each of the newest rows. */
    public boolean refusesAll(String state) {
        List<Long> samples = handle.select(
                        "SELECT %2$s FROM %1$s WHERE %2$s = -1 UNION (SELECT %2$s FROM %1$s ORDER BY 1 DESC LIMIT 5)"
                                .formatted(table.name(), table.surrogateKey()))
                .mapTo(long.class)
                .list();
        return !samples.isEmpty()
                && (samples.stream().allMatch(key -> fails(state, this::insertAgain, key))
                        || samples.stream().allMatch(key -> fails(state, this::updateAgain, key)));
    }

    private boolean fails(String state, LongConsumer write, long surrogateKey) {
        handle.execute("SAVEPOINT probe");
        Optional<RuntimeException> failure = new LoadFailureStore(handle).of(() -> {
            write.accept(surrogateKey);
            handle.execute("SET CONSTRAINTS ALL IMMEDIATE");
        });
        handle.execute("ROLLBACK TO probe; RELEASE probe");
        return failure.isPresent() && sqlState(failure.get()).equals(state);
    }

    private void insertAgain(long surrogateKey) {
        String stored = "FROM %s t WHERE %s = ?".formatted(table.name(), table.surrogateKey());
        String row = handle.select("SELECT (t.*)::text " + stored, surrogateKey)
                .mapTo(String.class)
                .one();
        // If the row can't be deleted, its copy is still checked before it meets the conflict.
        var unused = new LoadFailureStore(handle).of(() -> handle.execute("DELETE " + stored, surrogateKey));
        String columns = String.join(", ", new RowEncoder(table, 0).columns());
        handle.execute(
                "INSERT INTO %1$s (%2$s) SELECT %2$s FROM unnest(ARRAY[?::%1$s]) ON CONFLICT DO NOTHING"
                        .formatted(table.name(), columns),
                row);
    }

    private void updateAgain(long surrogateKey) {
        handle.execute(
                "UPDATE %1$s SET %2$s = %2$s WHERE %3$s = ?"
                        .formatted(table.name(), EntityTable.UPDATED, table.surrogateKey()),
                surrogateKey);
    }
}
