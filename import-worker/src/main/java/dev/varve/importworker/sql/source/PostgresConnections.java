package dev.varve.importworker.sql.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.debezium.jdbc.JdbcConfiguration;
import io.debezium.jdbc.JdbcConnection;
import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Properties;

/** Opens Debezium's connections too, since it would put a database's name into the URL unescaped. */
public final class PostgresConnections implements JdbcConnection.ConnectionFactory {
    @Override
    public Connection connect(JdbcConfiguration config) throws SQLException {
        Properties settings = config.asProperties();
        settings.remove(JdbcConfiguration.DATABASE.name());
        return open(config.getHostname(), config.getPort(), config.getDatabase(), settings);
    }

    static Connection open(String host, int port, String database, Properties settings) throws SQLException {
        String url = "jdbc:postgresql://%s:%s/%s".formatted(host, port, URLEncoder.encode(database, UTF_8));
        return Objects.requireNonNull(new org.postgresql.Driver().connect(url, settings));
    }
}
