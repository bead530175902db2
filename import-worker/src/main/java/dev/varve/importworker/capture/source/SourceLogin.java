package dev.varve.importworker.capture.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import dev.varve.model.Source;
import dev.varve.model.error.Refusal;
import dev.varve.platform.failure.Failures;
import java.io.IOException;
import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** How a source is reached: Varve's connections and Debezium's use the same address, password and TLS. */
public final class SourceLogin implements AutoCloseable {
    private static final Pattern HOST_NAME = Pattern.compile("[\\w.-]+");
    private static final int CONNECT_SECONDS = 10;
    private static final int ANSWER_SECONDS = 180;

    private final Source.Database source;
    private final String password;
    private final @Nullable TlsFiles tls;

    /** MariaDB's drivers have no mode that encrypts only where the server can, so the first connection finds out. */
    private volatile boolean serverLacksTls;

    public SourceLogin(Source.Database source, String password, @Nullable TlsFiles tls) {
        this.source = source;
        this.password = password;
        this.tls = tls;
    }

    public Source.Database source() {
        return source;
    }

    public String password() {
        return password;
    }

    public @Nullable TlsFiles tls() {
        return tls;
    }

    /** The host as a URL has it. A driver would take anything else in it for settings. */
    public String host() {
        String host = source.host();
        if (!HOST_NAME.matcher(host).matches() && !InetAddresses.isUriInetAddress(host)) {
            throw new Refusal("'%s' is no host name or IP address. Give the host alone; the port has its own setting."
                    .formatted(host));
        }
        return host;
    }

    /**
     * The JDBC driver's settings for TLS, time zones and what a server may ask of a client. They ask MariaDB for TLS
     * until a connection has shown that it has none.
     */
    public Map<String, String> driverSettings() {
        Map<String, String> settings = new HashMap<>();
        switch (source.engine()) {
            case POSTGRES -> {
                settings.put("sslmode", tls == null ? "prefer" : "verify-full");
                settings.put("tcpKeepAlive", "true");
                // Else the driver shows any server the certificate in the home folder's .postgresql.
                settings.put("sslcert", "");
                settings.put("sslkey", "");
                if (tls != null) {
                    settings.put("sslrootcert", tls.authorities().toString());
                    settings.put("sslpassword", tls.password());
                    tls.keyStore().ifPresent(store -> settings.put("sslkey", store.toString()));
                }
            }
            case MYSQL -> {
                settings.put("sslMode", tls == null ? "preferred" : "verify_identity");
                settings.put("allowLoadLocalInfile", "false");
                // A server's own zone can be an abbreviation that Java doesn't know, and has ambiguous hours.
                settings.put("connectionTimeZone", "+00:00");
                settings.put("forceConnectionTimeZoneToSession", "true");
                if (tls != null) {
                    settings.put("trustCertificateKeyStoreUrl", "file:" + tls.trustStore());
                    settings.put("trustCertificateKeyStorePassword", tls.password());
                    settings.put("clientCertificateKeyStorePassword", tls.password());
                    tls.keyStore().ifPresent(store -> settings.put("clientCertificateKeyStoreUrl", "file:" + store));
                }
            }
            case MARIADB -> {
                settings.put("sslMode", tls != null ? "verify-full" : serverLacksTls ? "disable" : "trust");
                settings.put("allowLocalInfile", "false");
                settings.put("timezone", "+00:00");
                if (tls != null) {
                    settings.put("serverSslCert", tls.authorities().toString());
                    settings.put("keyStorePassword", tls.password());
                    tls.keyStore().ifPresent(store -> settings.put("keyStore", store.toString()));
                }
            }
        }
        return settings;
    }

    /** @throws Refusal if the server can't be reached, or turns the user away */
    public SourceConnection connect() {
        try {
            return connect(Map.of());
        } catch (SQLException e) {
            throw new Refusal(explain(e));
        }
    }

    public SourceConnection connect(Map<String, String> more) throws SQLException {
        Properties settings = new Properties();
        settings.putAll(driverSettings());
        settings.putAll(more);
        settings.put("user", source.user());
        settings.put("password", password);
        // PostgreSQL's driver counts in seconds, the others in milliseconds.
        int unit = source.engine() == Source.Database.Engine.POSTGRES ? 1 : 1000;
        settings.put("connectTimeout", Integer.toString(CONNECT_SECONDS * unit));
        settings.put("socketTimeout", Integer.toString(ANSWER_SECONDS * unit));
        return new SourceConnection(
                switch (source.engine()) {
                    case POSTGRES -> {
                        settings.put("loginTimeout", Integer.toString(CONNECT_SECONDS));
                        settings.put("ApplicationName", "Varve");
                        yield open(new org.postgresql.Driver(), "postgresql", source.database(), settings);
                    }
                    case MYSQL -> open(new com.mysql.cj.jdbc.Driver(), "mysql", "", settings);
                    case MARIADB -> openMariaDb(settings);
                });
    }

    private Connection openMariaDb(Properties settings) throws SQLException {
        try {
            return open(new org.mariadb.jdbc.Driver(), "mariadb", "", settings);
        } catch (SQLException e) {
            // The driver's own refusal of a server without TLS. A failure of the network or the handshake has a cause.
            boolean noTlsOffered = "08000".equals(e.getSQLState()) && e.getCause() == null;
            if (tls != null || !noTlsOffered) {
                throw e;
            }
            serverLacksTls = true;
            settings.putAll(driverSettings());
            return open(new org.mariadb.jdbc.Driver(), "mariadb", "", settings);
        }
    }

    private Connection open(Driver driver, String scheme, String database, Properties settings) throws SQLException {
        String path = URLEncoder.encode(database, UTF_8);
        return driver.connect("jdbc:%s://%s:%s/%s".formatted(scheme, host(), source.port(), path), settings);
    }

    public String explain(SQLException failure) {
        String server = HostAndPort.fromParts(source.host(), source.port()).toString();
        String cause = Failures.cause(failure);
        String state = Objects.requireNonNullElse(failure.getSQLState(), "");
        if (state.equals("3D000")) {
            return "%s has no database '%s'. Correct the source's database.".formatted(server, source.database());
        }
        if (state.startsWith("28") || state.equals("08004")) {
            return "%s turned the user '%s' away (%s). Check the user, %s, and that the server lets it in from here."
                    .formatted(
                            server,
                            source.user(),
                            cause,
                            source.passwordSecret() == null
                                    ? "name a file with its password as password_secret"
                                    : "its password in the secret '" + source.passwordSecret() + "'");
        }
        if (tls != null && ExceptionUtils.indexOfType(failure, SSLException.class) >= 0) {
            return ("No verified TLS connection could be made to %s (%s). Its certificate must name that host, and be"
                            + " signed by the authority in ca_secret or one that Java trusts.")
                    .formatted(server, cause);
        }
        return "No connection could be made to %s (%s). Check the host and the port, and that the server is up%s."
                .formatted(server, cause, tls == null ? "" : " and has a TLS certificate for that host");
    }

    @Override
    public void close() throws IOException {
        if (tls != null) {
            tls.close();
        }
    }
}
