package dev.varve.platform.job;

import java.time.Duration;
import java.util.Set;
import org.jdbi.v3.core.Handle;

/** Ends database sessions of Varve, which it finds in {@code pg_stat_activity}. Any role may end its own sessions. */
final class SessionTable {
    private SessionTable() {}

    /** Unlike cancelling a statement, this also frees the locks of a transaction whose thread is busy elsewhere. */
    static void terminate(Handle connection, Set<Integer> pids) {
        // After a restart of the server, another process's session may have the same pid.
        pids.forEach(pid -> connection.execute("""
                SELECT pg_terminate_backend(pid) FROM pg_stat_activity
                WHERE pid = ? AND application_name = current_setting('application_name')""", pid));
    }

    /** Ends all sessions of each process that has started no query for that long, and returns the sessions' names. */
    static Set<String> terminateSilent(Handle connection, Duration silence) {
        return connection.select("""
                SELECT application_name, pg_terminate_backend(pid)
                FROM (SELECT application_name, pid,
                             max(query_start) OVER (PARTITION BY split_part(application_name, '/', 3)) AS heard
                      FROM pg_stat_activity
                      WHERE datname = current_database() AND usename = session_user
                        AND starts_with(application_name, 'varve/')) sessions
                WHERE heard < now() - make_interval(secs => ?)""", silence.toSeconds()).mapTo(String.class).set();
    }
}
