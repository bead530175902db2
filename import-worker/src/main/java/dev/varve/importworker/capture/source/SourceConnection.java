package dev.varve.importworker.capture.source;

import dev.varve.events.EventRow;
import dev.varve.protocol.message.Query;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Plain JDBC to a source. Its statements hold users' names, in which Jdbi would mistake a colon for a parameter. */
public record SourceConnection(Connection connection) implements AutoCloseable {
    /** How many rows of a {@link #scan} to hold in memory. */
    public static final int FETCH_ROWS = 100;

    private static final int SCAN_SECONDS = 20;

    @FunctionalInterface
    public interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    public <T> List<T> list(String sql, RowReader<T> reader, Object... arguments) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < arguments.length; i++) {
                statement.setObject(i + 1, arguments[i]);
            }
            try (ResultSet rows = statement.executeQuery()) {
                List<T> read = new ArrayList<>();
                while (rows.next()) {
                    read.add(reader.read(rows));
                }
                return read;
            }
        }
    }

    /** The query's second column by its first. NULL becomes an empty text. */
    public Map<String, String> pairs(String sql, Object... arguments) throws SQLException {
        Map<String, String> pairs = new HashMap<>();
        list(sql, row -> Map.entry(row.getString(1), Objects.toString(row.getString(2), "")), arguments)
                .forEach(pair -> pairs.put(pair.getKey(), pair.getValue()));
        return pairs;
    }

    public List<String> texts(String sql, Object... arguments) throws SQLException {
        return list(sql, row -> row.getString(1), arguments);
    }

    public String text(String sql, Object... arguments) throws SQLException {
        return texts(sql, arguments).get(0);
    }

    /** Whether any row has true in its first column. */
    public boolean test(String sql, Object... arguments) throws SQLException {
        return list(sql, row -> row.getBoolean(1), arguments).contains(true);
    }

    public int majorVersion() throws SQLException {
        return connection.getMetaData().getDatabaseMajorVersion();
    }

    /** Some rows of a table, as the server prints them. The caller must have quoted the name. */
    public Query.Sample sample(String table, int most) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            try (ResultSet found = statement.executeQuery("SELECT * FROM " + table + " LIMIT " + most)) {
                List<String> names = new ArrayList<>();
                while (names.size() < found.getMetaData().getColumnCount()) {
                    names.add(found.getMetaData().getColumnName(names.size() + 1));
                }
                List<Map<String, @Nullable String>> rows = new ArrayList<>();
                while (found.next()) {
                    Map<String, @Nullable String> row = new HashMap<>();
                    for (int i = 0; i < names.size(); i++) {
                        row.put(names.get(i), found.getString(i + 1));
                    }
                    rows.add(row);
                }
                return Query.Sample.of(names, rows);
            }
        }
    }

    /**
     * Hands on up to {@code most} rows of a table, until {@code take} returns false. The caller must have quoted the name.
     *
     * @param instantType the server's name for a timestamp that is an instant, and not a local time
     */
    public TableScan scan(String table, int most, int fetchRows, String instantType, Predicate<EventRow> take)
            throws SQLException {
        // PostgreSQL's driver fetches in parts only within a transaction.
        connection.setAutoCommit(false);
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.setFetchSize(fetchRows);
            statement.setQueryTimeout(SCAN_SECONDS);
            try (ResultSet found = statement.executeQuery("SELECT * FROM " + table + " LIMIT " + (most + 1))) {
                QueriedCells cells = new QueriedCells(found.getMetaData(), instantType);
                boolean more = found.next();
                for (int taken = 0; more && taken < most && take.test(cells.row(found)); taken++) {
                    more = found.next();
                }
                return new TableScan(cells.names(), cells.approximated(), cells.encodings(), !more);
            }
        } finally {
            connection.setAutoCommit(true);
        }
    }

    public void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(sql);
        }
    }

    /** Runs a new connection's SET statements, and closes it if they fail. */
    public SourceConnection setUp(String sql) throws SQLException {
        try {
            execute(sql);
            return this;
        } catch (SQLException e) {
            close();
            throw e;
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
