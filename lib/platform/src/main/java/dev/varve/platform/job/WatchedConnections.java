package dev.varve.platform.job;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.jdbi.v3.core.ConnectionException;
import org.jdbi.v3.core.ConnectionFactory;
import org.jdbi.v3.core.statement.Cleanable;
import org.postgresql.PGConnection;
import org.postgresql.core.BaseConnection;
import org.postgresql.util.PSQLState;

/** Hands out a pool's connections, and tells the {@link JobWatcher} which work each belongs to. */
public record WatchedConnections(DataSource pool) implements ConnectionFactory {
    @Override
    public Connection openConnection() throws SQLException {
        Connection connection = pool.getConnection();
        WatchedWork work = WatchedWork.CURRENT.get();
        if (work != null && !work.opened(connection.unwrap(PGConnection.class).getBackendPID())) {
            connection.close();
            throw new SQLException("the work was stopped", PSQLState.CONNECTION_REJECTED.getState());
        }
        return connection;
    }

    /** Jdbi calls this on the thread that has just opened the connection. */
    @Override
    public Cleanable getCleanableFor(Connection connection) {
        WatchedWork work = WatchedWork.CURRENT.get();
        if (work == null) {
            return connection::close;
        }
        try {
            BaseConnection session = connection.unwrap(BaseConnection.class);
            int pid = session.getBackendPID();
            return () -> {
                try (connection) {
                    if (!work.closed(pid)) {
                        session.close(); // the pool discards what it finds closed
                    }
                }
            };
        } catch (SQLException e) {
            throw new ConnectionException(e);
        }
    }
}
