package dev.varve.standalone;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.UUID;

/** The demo's source: a database with a user of its own, on Varve's PostgreSQL. */
final class DemoShop {
    private final URI server;
    private final String password = UUID.randomUUID().toString();

    /** {@code server} is a superuser's URL. */
    DemoShop(URI server) {
        this.server = server;
    }

    int port() {
        return server.getPort();
    }

    void create(Path passwordFile) throws SQLException, IOException {
        String[] superuser = server.getUserInfo().split(":", 2);
        for (String sql : new String[] {
            "CREATE ROLE shop LOGIN REPLICATION PASSWORD '" + password + "'", "CREATE DATABASE shop OWNER shop"
        }) {
            execute(server.getPath(), superuser[0], superuser[1], sql);
        }
        Files.writeString(passwordFile, password);
    }

    void execute(String sql) throws SQLException {
        execute("/shop", "shop", password, sql);
    }

    private void execute(String database, String user, String secret, String sql) throws SQLException {
        String url = "jdbc:postgresql://" + server.getHost() + ":" + port() + database;
        try (Connection connection = DriverManager.getConnection(url, user, secret);
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
