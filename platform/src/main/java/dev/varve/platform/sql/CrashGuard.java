package dev.varve.platform.sql;

import dev.varve.core.Refusal;
import dev.varve.platform.logging.Failures;
import java.util.UUID;
import java.util.concurrent.locks.ReentrantLock;
import org.jboss.logging.Logger;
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

    /** A row need not survive a crash of PostgreSQL, so no statement here waits for the disk. */
    private static final String NO_FLUSH = "set_config('synchronous_commit', 'off', true)";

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
        return database.withHandle(handle -> handle.select("""
                        INSERT INTO %s AS earlier (work, process) VALUES (?, ?)
                        ON CONFLICT (work) DO UPDATE SET process = excluded.process,
                            crashes = earlier.crashes + coalesce(earlier.process <> excluded.process, false)::int
                        RETURNING crashes, %s""".formatted(table, NO_FLUSH), name, process)
                .mapTo(int.class)
                .one());
    }

    private void setProcess(String name, @Nullable UUID running) {
        database.useHandle(
                handle -> handle.execute("UPDATE " + table + " SET process = ?::uuid WHERE work = ?", running, name));
    }

    /** A row that stays counts as one crash at most, so a failure here must not hide how the work ended. */
    private void forget(String condition, Object value) {
        try {
            database.useHandle(handle -> handle.select(
                            "DELETE FROM %s WHERE %s RETURNING %s".formatted(table, condition, NO_FLUSH), value)
                    .mapTo(String.class)
                    .list());
        } catch (RuntimeException e) {
            LOG.debugf("an attempt's end was not recorded: %s", Failures.summary(e));
        }
    }
}
