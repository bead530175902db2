package dev.varve.platform.job;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Sets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Reads from {@code pg_locks} who waits for whose lock. It never reads a session's query, which may hold users' values.
 */
final class LockTable {
    /** A prepared transaction has no pid, and {@code pg_blocking_pids} gives 0 for it. */
    private static final String LOCKS = """
            WITH locks AS MATERIALIZED (
                SELECT coalesce(pid, 0) AS pid, granted, locktype, relation, classid, objid, objsubid, target,
                       concat_ws(' ', target, mode, pid, virtualtransaction) AS id
                FROM pg_locks, LATERAL (SELECT (locktype, database, relation, page, tuple, virtualxid, transactionid,
                                                classid, objid, objsubid)::text AS target) named)
            """;

    private final Handle connection;
    private final Set<Long> labels = new HashSet<>();

    /** The session {@code waiter} waits until the session {@code holder} lets go of the lock with that id. */
    record Wait(int waiter, int holder, String lock) {}

    private LockTable(Handle connection) {
        this.connection = connection;
    }

    /** Takes over the connection, and removes any labels that it still has from an earlier use. */
    static LockTable on(Handle connection) {
        connection.execute("SELECT pg_advisory_unlock_all()");
        return new LockTable(connection);
    }

    /**
     * Publishes which job each of these sessions works for, so that any replica can say "held by job 7". A label is an
     * advisory lock of this connection, with the pid in the upper half of its key and the job in the lower. So it costs
     * the labelled sessions nothing, and disappears with this process.
     */
    void label(Map<Integer, Long> jobsByPid) {
        Set<Long> wanted = new HashSet<>();
        jobsByPid.forEach((pid, job) -> wanted.add((long) pid << 32 | job));
        Sets.difference(labels, wanted).forEach(key -> connection.execute("SELECT pg_advisory_unlock_shared(?)", key));
        Sets.difference(wanted, labels)
                .forEach(key -> connection.execute("SELECT pg_try_advisory_lock_shared(?)", key));
        labels.clear();
        labels.addAll(wanted);
    }

    /** All waits in the server, whoever waits. */
    List<Wait> waits() {
        return connection.createQuery(LOCKS + """
                        SELECT waiter.pid AS waiter, holder.pid AS holder, holder.id AS lock
                        FROM (SELECT pid, target, pg_blocking_pids(pid) AS holders
                              FROM locks WHERE NOT granted OFFSET 0) waiter
                        JOIN locks holder ON holder.pid = ANY(holders) AND holder.target = waiter.target""").mapTo(Wait.class).list();
    }

    /** Describes one of those locks and its holder for a user. Null if any of them has been released. */
    @Nullable
    String describe(Set<String> ids) {
        List<Map.Entry<String, String>> found = connection
                .createQuery(LOCKS + """
                        SELECT id, pid, granted, usename, application_name, state, xact_start,
                               CASE WHEN relation IS NOT NULL THEN ' on ' || relation::regclass
                                    WHEN locktype = 'transactionid' THEN ' on a row' ELSE '' END AS place,
                               (SELECT max(label.objid::bigint)
                                FROM locks label JOIN pg_stat_activity watcher USING (pid)
                                WHERE label.locktype = 'advisory' AND label.objsubid = 1
                                  AND label.classid::bigint = held.pid
                                  AND starts_with(watcher.application_name, 'varve/')) AS job
                        FROM locks held LEFT JOIN pg_stat_activity USING (pid)
                        WHERE id = ANY(:ids)
                        ORDER BY granted DESC, xact_start, pid, id""")
                .bindArray("ids", String.class, ids)
                .map((row, context) -> Map.entry(row.getString("id"), describe(row)))
                .list();
        return found.stream().map(Map.Entry::getKey).distinct().count() < ids.size()
                ? null
                : found.get(0).getValue();
    }

    private static String describe(ResultSet row) throws SQLException {
        String lock = "a lock" + row.getString("place") + (row.getBoolean("granted") ? ", held by " : ", behind ");
        if (row.getLong("job") != 0) {
            return lock + "job " + row.getLong("job");
        }
        if (row.getInt("pid") == 0) {
            return lock + "a prepared transaction (see pg_prepared_xacts)";
        }
        // PostgreSQL hides the state and the times of other roles' sessions, unless this role has pg_read_all_stats.
        Timestamp began = row.getTimestamp("xact_start");
        String details = Stream.of(
                        named("user", row.getString("usename")),
                        named("application", row.getString("application_name")),
                        row.getString("state"),
                        began == null
                                ? null
                                : "transaction open since " + began.toInstant().truncatedTo(ChronoUnit.SECONDS))
                .filter(Objects::nonNull)
                .collect(joining(", "));
        return lock + "the session with pid " + row.getInt("pid") + (details.isEmpty() ? "" : " (" + details + ")");
    }

    private static @Nullable String named(String what, @Nullable String name) {
        return name == null || name.isEmpty() ? null : what + " " + name;
    }
}
