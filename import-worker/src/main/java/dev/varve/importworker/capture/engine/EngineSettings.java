package dev.varve.importworker.capture.engine;

import dev.varve.importworker.capture.postgres.PostgresDatabase;
import dev.varve.importworker.capture.source.LogPosition;
import dev.varve.importworker.capture.source.SourceLogin;
import dev.varve.importworker.capture.source.SourceValues;
import dev.varve.importworker.capture.source.TlsFiles;
import dev.varve.model.Source;
import io.debezium.connector.mariadb.MariaDbConnector;
import io.debezium.connector.mysql.MySqlConnector;
import io.debezium.connector.postgresql.PostgresConnector;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** Debezium's settings for one source: those with which nothing is lost, changed or locked. */
public final class EngineSettings {
    private final SourceLogin login;
    private final Source.Database source;
    private final String identity;

    public EngineSettings(SourceLogin login, String identity) {
        this.login = login;
        this.source = login.source();
        this.identity = identity;
    }

    /** Streams from a position that the engine is given. */
    public Map<String, String> stream(Collection<String> tables, List<String> unloggedColumns, LogPosition position) {
        return settings("no_data", tables, unloggedColumns, position);
    }

    /** Reads the tables and stops. */
    public Map<String, String> snapshot(Collection<String> tables, List<String> unloggedColumns, LogPosition position) {
        Map<String, String> settings = settings("initial_only", tables, unloggedColumns, position);
        // It parses all of the database's tables. In a stream, the DDL skipped could be that of a captured one.
        settings.put("schema.history.internal.skip.unparseable.ddl", "true");
        // The stream runs meanwhile, and two engines can't have the same name in JMX.
        settings.put("custom.metric.tags", "run=snapshot");
        return settings;
    }

    /** Reads the definitions of a MySQL or MariaDB database's tables, and stops. */
    public Map<String, String> definitions(Collection<String> tables, LogPosition position) {
        Map<String, String> settings = snapshot(tables, List.of(), position);
        settings.put("snapshot.mode", "configuration_based");
        settings.put("snapshot.mode.configuration.based.snapshot.schema", "true");
        return settings;
    }

    private Map<String, String> settings(
            String mode, Collection<String> tables, List<String> unloggedColumns, LogPosition position) {
        Map<String, String> settings = new HashMap<>();
        settings.put("name", identity);
        settings.put("topic.prefix", identity);
        settings.put("snapshot.mode", mode);
        settings.put("database.hostname", login.host());
        settings.put("database.port", Integer.toString(source.port()));
        settings.put("database.user", source.user());
        settings.put("database.password", login.password());
        // This connects, and so comes before the driver's settings, which depend on whether the server has TLS.
        settings.putAll(SourceValues.engineSettings(login, !mode.equals("initial_only")));
        login.driverSettings().forEach((name, value) -> settings.put("database." + name, value));

        settings.put("skipped.operations", "none");
        settings.put("tombstones.on.delete", "false");
        settings.put("extended.headers.enabled", "false");
        // Exact too, and unlike "precise" it doesn't turn NaN into null.
        settings.put("decimal.handling.mode", "string");
        // The default puts a null in place of a value that it can't convert.
        settings.put("event.converting.failure.handling.mode", "fail");
        // A snapshot of a large table may take any time.
        settings.put("database.query.timeout.ms", "0");

        settings.put("poll.interval.ms", "50");
        settings.put("heartbeat.interval.ms", "50");
        settings.put("max.batch.size", "4096");
        settings.put("max.queue.size", "16384");
        settings.put("max.queue.size.in.bytes", Integer.toString(32 << 20));
        settings.put("executor.shutdown.timeout.ms", "1000");
        // The capture checks the source afresh before each attempt, and says what is wrong.
        settings.put("errors.max.retries", "0");

        if (source.engine() == Source.Database.Engine.POSTGRES) {
            postgres(settings, tables, unloggedColumns, position);
        } else {
            binlog(settings, tables);
        }
        return settings;
    }

    private void postgres(
            Map<String, String> settings,
            Collection<String> tables,
            List<String> unloggedColumns,
            LogPosition position) {
        settings.put("connector.class", PostgresConnector.class.getName());
        settings.put("database.dbname", source.database());
        settings.put("table.include.list", exactly("", tables));
        if (!unloggedColumns.isEmpty()) {
            settings.put("column.exclude.list", exactly("", unloggedColumns));
        }
        settings.put("plugin.name", "pgoutput");
        settings.put("slot.name", Objects.requireNonNull(position.slot()));
        settings.put("slot.max.retries", "5");
        settings.put("slot.retry.delay.ms", "500");
        settings.put("publication.name", identity);
        settings.put("publication.autocreate.mode", "disabled");
        settings.put("message.prefix.include.list", PostgresDatabase.MARK_PREFIX);
        // Also how soon the engine lets go of a server that is shutting down.
        settings.put("status.update.interval.ms", "1000");
        settings.put("snapshot.fetch.size", "1000");
    }

    private void binlog(Map<String, String> settings, Collection<String> tables) {
        boolean mariaDb = source.engine() == Source.Database.Engine.MARIADB;
        settings.put("connector.class", (mariaDb ? MariaDbConnector.class : MySqlConnector.class).getName());
        // The upper half of the ids, where people number no servers.
        settings.put("database.server.id", Integer.toUnsignedString(identity.hashCode() | Integer.MIN_VALUE));
        settings.put("database.include.list", exactly("", List.of(source.database())));
        settings.put("table.include.list", exactly(source.database() + '.', tables));
        settings.put("database.ssl.mode", settings.get("database.sslMode"));
        TlsFiles tls = login.tls();
        if (tls != null) {
            settings.put("database.ssl.truststore", tls.trustStore().toString());
            settings.put("database.ssl.truststore.password", tls.password());
            tls.keyStore().ifPresent(store -> {
                settings.put("database.ssl.keystore", store.toString());
                settings.put("database.ssl.keystore.password", tls.password());
            });
        }
        settings.put("snapshot.locking.mode", "none");
        // Else a table that is taken to be small is read into memory whole.
        settings.put("min.row.count.to.stream.results", "0");
        // RowEvents reports a table without a definition, which is then read again.
        settings.put("inconsistent.schema.handling.mode", "skip");
        settings.put("include.schema.changes", "false");
        settings.put("schema.history.internal.store.only.captured.databases.ddl", "true");
        // The client's own reconnects can resume within a transaction. The interval also paces the server's heartbeats.
        settings.put("connect.keep.alive", "false");
        settings.put("connect.keep.alive.interval.ms", "125");
    }

    /** Debezium splits its lists at commas, and takes each part for a pattern that ignores case. */
    private static String exactly(String prefix, Collection<String> names) {
        return names.stream()
                .sorted()
                .map(name -> (prefix + name)
                        .codePoints()
                        .mapToObj(letter -> "\\x{" + Integer.toHexString(letter) + "}")
                        .collect(Collectors.joining("", "(?-i)", "")))
                .collect(Collectors.joining(","));
    }
}
