package dev.varve.platform.job;

import java.util.UUID;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;

/**
 * A service's table {@code attempt}, which has a row for each piece of running work. Every statement commits on a
 * connection of its own, whatever becomes of the work's transaction.
 */
final class AttemptTable {
    private final Jdbi database;
    private final String table;

    AttemptTable(Jdbi database, String schema) {
        this.database = database;
        this.table = schema + ".attempt";
    }

    /** Returns how many processes have died in this work. A row that names another process counts as one more. */
    int begin(String work, UUID process) {
        return execute("""
                INSERT INTO %s AS earlier (work, process) VALUES (?, ?)
                ON CONFLICT (work) DO UPDATE SET process = excluded.process,
                    crashes = earlier.crashes + coalesce(earlier.process <> excluded.process, false)::int""", work, process);
    }

    /** While the process is null, a death doesn't count against the work. */
    void setProcess(String work, @Nullable UUID process) {
        execute("UPDATE %s SET process = ?::uuid WHERE work = ?", process, work);
    }

    void end(String work) {
        execute("DELETE FROM %s WHERE work = ?", work);
    }

    void endAll(UUID process) {
        execute("DELETE FROM %s WHERE process = ?", process);
    }

    /** The rows need not survive a crash of PostgreSQL, so the commit doesn't wait for the disk. */
    private int execute(String statement, @Nullable Object... arguments) {
        String sql = statement.formatted(table) + " RETURNING crashes, set_config('synchronous_commit', 'off', true)";
        try (Handle connection = database.open()) {
            return connection
                    .select(sql, arguments)
                    .mapTo(int.class)
                    .findFirst()
                    .orElse(0);
        }
    }
}
