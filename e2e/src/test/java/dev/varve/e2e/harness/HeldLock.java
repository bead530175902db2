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

    /** Keeps import workers from staging a batch of that entity. */
    public static HeldLock onStaging(VarveClient varve, String entity) throws SQLException {
        return new HeldLock(varve, "SELECT FROM stg.entity WHERE slug = '" + entity + "' FOR NO KEY UPDATE");
    }

    /** Keeps import workers from reading uploads. It renames their view, because LOCK would lock the table too. */
    public static HeldLock onUploads(VarveClient varve) throws SQLException {
        return new HeldLock(varve, "ALTER VIEW model.upload_chunks RENAME TO held");
    }

    public int pid() throws SQLException {
        return connection.unwrap(PGConnection.class).getBackendPID();
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
