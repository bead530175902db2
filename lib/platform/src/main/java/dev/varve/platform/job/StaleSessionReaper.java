package dev.varve.platform.job;

import java.time.Duration;
import org.jboss.logging.Logger;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/**
 * Frees the locks of a replica that is frozen or cut off. PostgreSQL would keep them for as long as its connections
 * look open.
 *
 * <p>Sessions are named {@code varve/SERVICE/PROCESS}. Every two seconds each process runs a query that ends the
 * sessions of all processes that have been silent for too long; that query is also its own sign of life. If such a
 * process wakes up, it finds its transactions rolled back, and retries as after a restart of the server.
 */
public final class StaleSessionReaper implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(StaleSessionReaper.class);
    private static final Duration INTERVAL = Duration.ofSeconds(2);
    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(15);

    private final Thread thread;

    public StaleSessionReaper(Jdbi database) {
        thread = PollingConnection.newThread(
                database, "the reaper of stale sessions", INTERVAL, connection -> () -> reap(connection));
    }

    public void start() {
        thread.start();
    }

    private static void reap(Handle connection) {
        for (String process : SessionTable.terminateSilent(connection, LONGEST_SILENCE)) {
            LOG.warnf(
                    "ended the database sessions of %s, which was silent for %d s",
                    process, LONGEST_SILENCE.toSeconds());
        }
    }

    @Override
    public void close() {
        thread.interrupt();
    }
}
