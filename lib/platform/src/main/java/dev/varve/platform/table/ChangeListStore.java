package dev.varve.platform.table;

import dev.varve.model.Entity;
import dev.varve.model.Model;
import java.sql.SQLException;
import java.util.Collection;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.HandleCallback;
import org.jdbi.v3.core.statement.StatementException;

/** Reads entity tables as of one moment, and what has changed in them since a change number. */
public final class ChangeListStore {
    private static final String LOCK_NOT_AVAILABLE = "55P03";
    private static final String UNDEFINED_TABLE = "42P01";

    private ChangeListStore() {}

    /**
     * Runs the work in one transaction with one snapshot, in which the tables have the columns of that model. An apply that
     * alters one of them waits for it.
     *
     * @throws TablesInMigration without waiting
     */
    public static <T, E extends Exception> T inSnapshot(
            Handle handle, Model model, Collection<Entity> entities, HandleCallback<T, E> work) throws E {
        try {
            return handle.inTransaction(transaction -> {
                // The locks come before the first query takes the snapshot. A table that an apply rewrites after the
                // snapshot would look empty.
                handle.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
                handle.execute(entities.stream()
                        .map(entity -> new EntityTable(entity, model.settings()).name())
                        .collect(Collectors.joining(", ", "LOCK TABLE ", " IN ACCESS SHARE MODE NOWAIT")));
                require(handle, model);
                return work.withHandle(handle);
            });
        } catch (StatementException e) {
            String state = e.getCause() instanceof SQLException cause ? cause.getSQLState() : null;
            if (LOCK_NOT_AVAILABLE.equals(state)) {
                throw new TablesInMigration();
            }
            if (UNDEFINED_TABLE.equals(state)) {
                require(handle, model);
            }
            throw e;
        }
    }

    /** SQL for the lists of the rows that an entity's changes after one number and up to another have touched. */
    public static String lists(int entity, long after, long upTo) {
        return "cor.changed_rows WHERE entity = %d AND change_number > %d AND change_number <= %d"
                .formatted(entity, after, upTo);
    }

    /** Whether each of those changes has its {@link #lists}. If not, any row may have changed. */
    public static boolean hasLists(Handle handle, int entity, long after, long upTo) {
        return handle.select(
                        "SELECT count(DISTINCT change_number) = ? FROM " + lists(entity, after, upTo), upTo - after)
                .mapTo(boolean.class)
                .one();
    }

    private static void require(Handle handle, Model model) {
        int applied = handle.select("SELECT version FROM cor.applied_model")
                .mapTo(int.class)
                .one();
        if (applied != model.version()) {
            throw new TablesInMigration();
        }
    }
}
