package dev.varve.platform.job;

import dev.varve.model.error.Refusal;
import dev.varve.platform.failure.Failures;
import java.util.UUID;
import java.util.concurrent.locks.ReentrantLock;
import org.jboss.logging.Logger;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;

/**
 * Keeps work that kills its process from doing so after each restart. Running work has a row in the service's table
 * {@code attempt}, so a row of another process means that this process died during the work.
 *
 * <p>Work that merely ran beside the killer counts those deaths too. So work that has seen two is a suspect, and
 * suspects run one at a time: only the guilty one goes on counting.
 */
public final class CrashGuard implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(CrashGuard.class);
    private static final int CRASHES_OF_A_SUSPECT = 2;
    private static final int MOST_CRASHES = 5;

    private final UUID process = UUID.randomUUID();
    private final ReentrantLock suspects = new ReentrantLock(true);
    private final Jdbi database;
    private final String table;
    private final String service;

    /** The work was not run, since its process died in each of its last attempts. */
    public static final class KeepsCrashing extends Refusal {
        private static final long serialVersionUID = 1L;

        KeepsCrashing(String service) {
            super(("The %s died in each of %d attempts at this work, most likely for lack of memory. See its log, and"
                            + " give it more memory.")
                    .formatted(service, MOST_CRASHES));
        }
    }

    @FunctionalInterface
    public interface Work<T extends @Nullable Object, E extends Exception> {
        T run() throws E;
    }

    public CrashGuard(Jdbi database, String schema, String service) {
        this.database = database;
        this.table = schema + ".attempt";
        this.service = service;
    }

    /** {@code name} is the same for each attempt at the same work, and holds no users' values. */
    public <T extends @Nullable Object, E extends Exception> T run(String name, Work<T, E> work) throws E {
        int crashes = begin(name);
        boolean suspect = crashes >= CRASHES_OF_A_SUSPECT;
        if (suspect) {
            // While it waits for its turn, a death is not its fault.
            setProcess(name, null);
            suspects.lock();
        }
        try {
            if (crashes >= MOST_CRASHES) {
                throw new KeepsCrashing(service);
            }
            if (suspect) {
                setProcess(name, process);
            }
            return work.run();
        } finally {
            if (suspect) {
                suspects.unlock();
            }
            forget("work = ?", name);
        }
    }

    /** A shutdown is no crash, even where it cuts work short. */
    @Override
    public void close() {
        forget("process = ?", process);
    }

    private int begin(String name) {
        return change("""
                INSERT INTO %s AS earlier (work, process) VALUES (?, ?)
                ON CONFLICT (work) DO UPDATE SET process = excluded.process,
                    crashes = earlier.crashes + coalesce(earlier.process <> excluded.process, false)::int""", name, process);
    }

    private void setProcess(String name, @Nullable UUID running) {
        change("UPDATE %s SET process = ?::uuid WHERE work = ?", running, name);
    }

    /** A row that stays counts as one crash at most, so a failure here must not hide how the work ended. */
    private void forget(String condition, Object value) {
        try {
            change("DELETE FROM %s WHERE " + condition, value);
        } catch (RuntimeException e) {
            LOG.debugf("an attempt's end was not recorded: %s", Failures.summary(e));
        }
    }

    /**
     * Returns the row's crashes. The statement has a connection of its own, since it must commit whatever the caller's
     * transaction does. It need not survive a crash of PostgreSQL, so it doesn't wait for the disk.
     */
    private int change(String statement, @Nullable Object... arguments) {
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
