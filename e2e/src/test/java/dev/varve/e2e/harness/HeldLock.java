package dev.varve.e2e.harness;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.postgresql.PGConnection;

/** A user's transaction that stays open, with the locks that its statements took, until it is closed. */
public final class HeldLock implements AutoCloseable {
    public static final String APPLICATION = "a report";

    private final Connection connection;

    public HeldLock(VarveClient varve, String statements) throws SQLException {
        connection = varve.database().connect();
        connection.setClientInfo("ApplicationName", APPLICATION);
        connection.setAutoCommit(false);
        try (Statement statement = connection.createStatement()) {
            statement.execute(statements);
        }
    }

    public int pid() throws SQLException {
        return connection.unwrap(PGConnection.class).getBackendPID();
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
