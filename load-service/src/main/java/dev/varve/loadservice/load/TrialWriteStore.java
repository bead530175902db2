package dev.varve.loadservice.load;

import dev.varve.fold.schema.Column;
import dev.varve.platform.table.EntityTable;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jdbi.v3.core.Handle;

/** Makes writes that may fail without ending the transaction, for the search of {@link RefusedRows}. */
final class TrialWriteStore {
    private final Handle handle;

    TrialWriteStore(Handle handle) {
        this.handle = handle;
    }

    /** Empty for a failure that is not PostgreSQL's. */
    static String sqlState(Throwable failure) {
        SQLException sql = ExceptionUtils.throwableOfType(failure, SQLException.class);
        return sql == null ? "" : Objects.requireNonNullElse(sql.getSQLState(), "");
    }

    /** Returns what the work throws, if anything. Its writes are then taken back; otherwise they stay. */
    Optional<RuntimeException> attempt(Runnable work) {
        handle.execute("SAVEPOINT trial");
        try {
            work.run();
            handle.execute("RELEASE trial");
            return Optional.empty();
        } catch (RuntimeException e) {
            handle.execute("ROLLBACK TO trial; RELEASE trial");
            return Optional.of(e);
        }
    }

    /**
     * Whether the table refuses every row with that SQL state, as under a user's required column without a default or a
     * trigger that always raises. Those errors look like that of one bad row. So this inserts and updates rows again that
     * the table has taken before: the unknown member and the five newest.
     */
    boolean refusesEveryRow(EntityTable table, String state) {
        List<Long> samples = handle.select(
                        "SELECT %2$s FROM %1$s WHERE %2$s = -1 UNION (SELECT %2$s FROM %1$s ORDER BY 1 DESC LIMIT 5)"
                                .formatted(table.name(), table.surrogateKey()))
                .mapTo(long.class)
                .list();
        return !samples.isEmpty()
                && (samples.stream().allMatch(key -> failsWith(state, () -> insertAgain(table, key)))
                        || samples.stream().allMatch(key -> failsWith(state, () -> updateAgain(table, key))));
    }

    private boolean failsWith(String state, Runnable write) {
        handle.execute("SAVEPOINT probe");
        Optional<RuntimeException> failure = attempt(() -> {
            write.run();
            handle.execute("SET CONSTRAINTS ALL IMMEDIATE");
        });
        handle.execute("ROLLBACK TO probe; RELEASE probe");
        return failure.isPresent() && sqlState(failure.get()).equals(state);
    }

    private void insertAgain(EntityTable table, long surrogateKey) {
        String stored = "FROM %s t WHERE %s = ?".formatted(table.name(), table.surrogateKey());
        String row = handle.select("SELECT (t.*)::text " + stored, surrogateKey)
                .mapTo(String.class)
                .one();
        // If the row can't be deleted, its copy is still checked before it meets the conflict.
        var unused = attempt(() -> handle.execute("DELETE " + stored, surrogateKey));
        handle.execute(
                "INSERT INTO %1$s (%2$s) SELECT %2$s FROM unnest(ARRAY[?::%1$s]) ON CONFLICT DO NOTHING"
                        .formatted(
                                table.name(),
                                EntityTable.names("", table.schema().columns())),
                row);
    }

    private void updateAgain(EntityTable table, long surrogateKey) {
        handle.execute(
                "UPDATE %1$s SET %2$s = %2$s WHERE %3$s = ?"
                        .formatted(table.name(), Column.UPDATED_AT, table.surrogateKey()),
                surrogateKey);
    }
}
