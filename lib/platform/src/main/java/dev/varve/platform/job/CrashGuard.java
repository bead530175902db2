package dev.varve.platform.job;

import dev.varve.model.error.Refusal;
import dev.varve.platform.failure.Failures;
import java.util.UUID;
import java.util.concurrent.locks.ReentrantLock;
import org.jboss.logging.Logger;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;

/**
 * Fails work that keeps killing its process, as by exhausting the memory, so that it doesn't do so after every restart.
 * Running work has a row in the {@link AttemptTable}; finding another process's row means that this process died during
 * the work.
 *
 * <p>Work that merely ran at the same time counts those deaths too. So after two deaths work is a <em>suspect</em>, and
 * suspects run one at a time. From then on only the guilty one counts further deaths, and fails at the fifth.
 */
public final class CrashGuard implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(CrashGuard.class);
    private static final int CRASHES_OF_A_SUSPECT = 2;
    private static final int MOST_CRASHES = 5;

    private final UUID process = UUID.randomUUID();
    private final ReentrantLock suspects = new ReentrantLock(true);
    private final AttemptTable attempts;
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
        this.attempts = new AttemptTable(database, schema);
        this.service = service;
    }

    /**
     * Runs the work, unless it {@linkplain KeepsCrashing keeps crashing}.
     *
     * @param name the same for each attempt at the same work. It is stored, so it must hold no users' values.
     */
    public <T extends @Nullable Object, E extends Exception> T run(String name, Work<T, E> work) throws E {
        int crashes = attempts.begin(name, process);
        boolean suspect = crashes >= CRASHES_OF_A_SUSPECT;
        if (suspect) {
            // While it waits for its turn, a death is not its fault.
            attempts.setProcess(name, null);
            suspects.lock();
        }
        try {
            if (crashes >= MOST_CRASHES) {
                throw new KeepsCrashing(service);
            }
            if (suspect) {
                attempts.setProcess(name, process);
            }
            return work.run();
        } finally {
            if (suspect) {
                suspects.unlock();
            }
            quietly(() -> attempts.end(name));
        }
    }

    /** A shutdown is no crash, even where it cuts work short. */
    @Override
    public void close() {
        quietly(() -> attempts.endAll(process));
    }

    /** A row that stays counts as one crash at most, so a failure to delete it must not hide how the work ended. */
    private static void quietly(Runnable delete) {
        try {
            delete.run();
        } catch (RuntimeException e) {
            LOG.debugf("an attempt's end was not recorded: %s", Failures.summary(e));
        }
    }
}
