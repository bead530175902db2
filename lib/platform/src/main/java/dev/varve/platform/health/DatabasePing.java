package dev.varve.platform.health;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Properties;
import org.eclipse.microprofile.config.Config;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;

/** Reaches the database on a connection of its own, so that a pool that is merely busy doesn't look like an outage. */
public final class DatabasePing {
    private static final int TIMEOUT_SECONDS = 10;

    private final String url;
    private final Properties settings = new Properties();
    private @Nullable Connection connection;

    private DatabasePing(String url, Config config) {
        this.url = url;
        config.getOptionalValue("varve.database.user", String.class).ifPresent(user -> settings.put("user", user));
        config.getOptionalValue("varve.database.password", String.class)
                .ifPresent(password -> settings.put("password", password));
        settings.put("socketTimeout", Integer.toString(TIMEOUT_SECONDS));
    }

    /** Empty for a service without a database. */
    public static Optional<DatabasePing> of(Config config) {
        return config.getOptionalValue("varve.database.url", String.class).map(url -> new DatabasePing(url, config));
    }

    public synchronized void run() throws SQLException {
        if (connection == null || !connection.isValid(TIMEOUT_SECONDS)) {
            if (connection != null) {
                connection.close();
            }
            connection = new Driver().connect(url, settings);
        }
    }
}
