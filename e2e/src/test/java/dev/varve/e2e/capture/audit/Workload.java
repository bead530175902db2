package dev.varve.e2e.capture.audit;

import static dev.varve.e2e.harness.VarveClient.eventually;

import dev.varve.e2e.harness.Dice;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** Two sessions that commit and roll back random transactions on a database's tables, until it is closed. */
final class Workload implements AutoCloseable {
    private static final int SESSIONS = 2;

    private final SourceServer server;
    private final String database;
    private final List<AuditedTable> tables;
    private final ReadWriteLock schema = new ReentrantReadWriteLock(true);
    private final AtomicLong numbers = new AtomicLong();
    private final AtomicLong commits = new AtomicLong();
    private final ExecutorService threads = Executors.newFixedThreadPool(SESSIONS);
    private final List<Future<?>> sessions = new ArrayList<>();
    private volatile boolean closed;

    Workload(SourceServer server, String database, List<AuditedTable> tables) {
        this.server = server;
        this.database = database;
        this.tables = tables;
    }

    void start(Dice dice) {
        for (int left = SESSIONS; left > 0; left--) {
            Dice own = new Dice(dice.between(0, 1_000_000));
            sessions.add(threads.submit(() -> runSession(own)));
        }
    }

    long commits() {
        return commits.get();
    }

    void awaitCommits(int more) {
        long goal = commits.get() + more;
        eventually().until(() -> commits.get() >= goal);
    }

    /** Changes a table's columns between two transactions, and runs the statements that this takes. */
    void alter(Callable<List<String>> change) throws Exception {
        schema.writeLock().lock();
        try (Connection connection = server.connect(database)) {
            execute(connection, change.call());
        } finally {
            schema.writeLock().unlock();
        }
    }

    /** Runs the statements in a transaction that the caller ends. */
    Connection begin(List<String> statements) throws SQLException {
        Connection connection = server.connect(database);
        connection.setAutoCommit(false);
        execute(connection, statements);
        return connection;
    }

    private void execute(Connection connection, List<String> statements) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(server.numberTransaction(numbers.incrementAndGet()));
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    private Void runSession(Dice dice) throws InterruptedException {
        while (!closed) {
            try (Connection connection = server.connect(database)) {
                connection.setAutoCommit(false);
                while (!closed) {
                    transact(connection, dice);
                    // Sets the load; nothing waits for this time.
                    Thread.sleep(dice.between(0, 100));
                }
            } catch (SQLException e) {
                // A deadlock, a taken key or a restart. The audit table knows whether the transaction committed.
                if (String.valueOf(e.getSQLState()).matches("(22|42).*")) {
                    throw new AssertionError("the test's own SQL is wrong", e);
                }
                Thread.sleep(50);
            }
        }
        return null;
    }

    private void transact(Connection connection, Dice dice) throws SQLException, InterruptedException {
        schema.readLock().lock();
        try {
            List<String> changes = new ArrayList<>();
            for (int left = dice.percent(60) ? 1 : dice.between(2, 5); left > 0; left--) {
                changes.add(dice.oneOf(tables).randomChange(server, dice));
            }
            execute(connection, changes);
            if (dice.percent(5)) {
                // Others overtake it, so the order of commits differs from that of the changes.
                Thread.sleep(dice.between(50, 500));
            }
            if (dice.percent(10)) {
                connection.rollback();
            } else {
                connection.commit();
                commits.incrementAndGet();
            }
        } catch (SQLException e) {
            connection.close();
            throw e;
        } finally {
            schema.readLock().unlock();
        }
    }

    @Override
    public void close() throws InterruptedException, ExecutionException {
        closed = true;
        threads.shutdown();
        for (Future<?> session : sessions) {
            session.get();
        }
    }
}
