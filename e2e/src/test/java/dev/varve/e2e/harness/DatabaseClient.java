package dev.varve.e2e.harness;

import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Runs SQL in one database, as the user that the URL names. */
public record DatabaseClient(URI url) {
    public String user() {
        return url.getUserInfo().split(":", 2)[0];
    }

    public String password() {
        return url.getUserInfo().split(":", 2)[1];
    }

    public int port() {
        return url.getPort();
    }

    /** A new database on the same server. */
    public DatabaseClient create(String name) {
        execute("CREATE DATABASE " + name);
        return new DatabaseClient(url.resolve("/" + name));
    }

    public String jdbcUrl() {
        return "jdbc:postgresql://" + url.getHost() + ":" + port() + url.getPath();
    }

    public Connection connect() throws SQLException {
        return DriverManager.getConnection(jdbcUrl(), user(), password());
    }

    public void execute(String script) {
        Unchecked.get(() -> {
            try (Connection connection = connect();
                    Statement statement = connection.createStatement()) {
                return statement.execute(script);
            }
        });
    }

    /** Each row as PostgreSQL prints its values, joined by {@code |}: {@code 1|Bern|null|t|2026-01-02 00:00:00}. */
    public List<String> rows(String query) {
        return Unchecked.get(() -> {
            try (Connection connection = connect();
                    Statement statement = connection.createStatement();
                    ResultSet result = statement.executeQuery(query)) {
                List<String> rows = new ArrayList<>();
                while (result.next()) {
                    StringJoiner row = new StringJoiner("|");
                    for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                        row.add(result.getString(column));
                    }
                    rows.add(row.toString());
                }
                return rows;
            }
        });
    }
}
