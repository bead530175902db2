package dev.varve.importworker.capture.postgres;

import dev.varve.importworker.capture.engine.EngineSettings;
import dev.varve.importworker.capture.postgres.types.PostgresSnapshotQuery;
import dev.varve.importworker.capture.postgres.types.PostgresTypes;
import dev.varve.importworker.capture.source.LogPosition;
import dev.varve.importworker.capture.source.SourceConnection;
import io.debezium.connector.postgresql.PostgresConnector;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The settings of Debezium's PostgreSQL connector. */
final class PostgresConnectorSettings {
    /** The log has values as its reader's session prints them, and Debezium parses only these forms. */
    private static final String OUTPUT_FORMS =
            "-c bytea_output=hex -c IntervalStyle=postgres -c lc_monetary=C -c extra_float_digits=3";

    private PostgresConnectorSettings() {}

    static Map<String, String> of(
            PostgresDriver driver,
            String identity,
            Collection<String> tables,
            List<String> unloggedColumns,
            LogPosition position,
            boolean readsLog)
            throws SQLException {
        Map<String, String> settings = forExactValues(driver, readsLog);
        driver.settings().forEach((name, value) -> settings.put("database." + name, value));
        settings.put("connector.class", PostgresConnector.class.getName());
        settings.put("database.dbname", driver.login().source().database());
        settings.put("table.include.list", EngineSettings.exactly("", tables));
        if (!unloggedColumns.isEmpty()) {
            settings.put("column.exclude.list", EngineSettings.exactly("", unloggedColumns));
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
        return settings;
    }

    /** With these, a snapshot and the log give the same value for each column. */
    private static Map<String, String> forExactValues(PostgresDriver driver, boolean readsLog) throws SQLException {
        Map<String, String> settings = new HashMap<>();
        settings.put("database.options", OUTPUT_FORMS);
        settings.put("include.unknown.datatypes", "true");
        settings.put("snapshot.query.mode.custom.name", PostgresSnapshotQuery.NAME);
        settings.put(PostgresSnapshotQuery.READS_LOG, Boolean.toString(readsLog));
        settings.put("values.type", PostgresTypes.class.getName());
        try (SourceConnection server = driver.connect()) {
            settings.put("values." + PostgresTypes.MONEY_SCALE, server.text("SELECT scale(1::money::numeric)"));
        }
        return settings;
    }
}
