package dev.varve.platform.job;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.varve.platform.concurrent.VitalThreads;
import dev.varve.platform.failure.FailureKind;
import dev.varve.platform.failure.Failures;
import java.time.Duration;
import java.util.Set;
import org.jboss.logging.Logger;
import org.jboss.logging.Logger.Level;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/**
 * Frees the locks of a replica that is frozen or cut off, which PostgreSQL would keep for as long as its connections
 * look open. Sessions are named {@code varve/SERVICE/PROCESS}. Each process runs a query every few seconds, and that query ends
 * the sessions of every process that has started none for too long. Should such a process wake up, its transactions
 * have been rolled back, and it tries again as after a restart of the server.
 */
public final class StaleSessionReaper implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(StaleSessionReaper.class);
    private static final Duration BEAT = Duration.ofSeconds(2);
    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(15);

    /** Any role may end its own sessions, so this needs no privilege. */
    private static final String END_SILENT = """
            SELECT application_name, pg_terminate_backend(pid)
            FROM (SELECT application_name, pid,
                         max(query_start) OVER (PARTITION BY split_part(application_name, '/', 3)) AS heard
                  FROM pg_stat_activity
                  WHERE datname = current_database() AND usename = session_user
                    AND starts_with(application_name, 'varve/')) sessions
            WHERE heard < now() - make_interval(secs => ?)""";

    private final Jdbi database;
    private final Thread thread;

    public StaleSessionReaper(Jdbi database) {
        this.database = database;
        this.thread = new ThreadFactoryBuilder()
                .setNameFormat("pulse")
                .setDaemon(true)
                .build()
                .newThread(VitalThreads.watched("the pulse", this::run));
    }

    public void start() {
        thread.start();
    }

    private void run() throws InterruptedException {
        while (true) {
            // It keeps its connection, so that a busy pool can't silence it.
            try (Handle handle = database.open()) {
                beat(handle);
            } catch (RuntimeException | OutOfMemoryError e) {
                boolean passes = e instanceof RuntimeException failure && FailureKind.isTransient(failure);
                LOG.logf(passes ? Level.DEBUG : Level.WARN, "the pulse has failed: %s", Failures.summary(e));
            }
            Thread.sleep(BEAT.toMillis());
        }
    }

    private static void beat(Handle handle) throws InterruptedException {
        while (true) {
            Set<String> silent = handle.select(END_SILENT, LONGEST_SILENCE.toSeconds())
                    .mapTo(String.class)
                    .set();
            silent.forEach(process -> LOG.warnf(
                    "ended the database sessions of %s, which was silent for %d s",
                    process, LONGEST_SILENCE.toSeconds()));
            Thread.sleep(BEAT.toMillis());
        }
    }

    @Override
    public void close() {
        thread.interrupt();
    }
}
