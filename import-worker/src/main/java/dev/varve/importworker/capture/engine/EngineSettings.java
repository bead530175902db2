package dev.varve.importworker.capture.engine;

import dev.varve.importworker.capture.source.LogPosition;
import dev.varve.importworker.capture.source.SourceDatabase;
import dev.varve.importworker.capture.source.SourceLogin;
import dev.varve.model.error.Refusal;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Debezium's settings for one source, chosen so that nothing is lost, altered or locked. Here are those that all
 * databases share; {@link SourceDatabase#connectorSettings} adds the rest.
 */
public record EngineSettings(SourceDatabase database) {
    /** For an engine that reads the log. */
    public Map<String, String> stream(Collection<String> tables, List<String> unloggedColumns, LogPosition position) {
        return settings("no_data", tables, unloggedColumns, position);
    }

    /** For an engine that reads the tables' rows and stops. */
    public Map<String, String> snapshot(Collection<String> tables, List<String> unloggedColumns, LogPosition position) {
        Map<String, String> settings = settings("initial_only", tables, unloggedColumns, position);
        // A snapshot parses the DDL of all tables, captured or not. A stream may not skip DDL: it could be a captured
        // table's.
        settings.put("schema.history.internal.skip.unparseable.ddl", "true");
        // The stream runs meanwhile, and two engines can't have the same name in JMX.
        settings.put("custom.metric.tags", "run=snapshot");
        return settings;
    }

    /** For an engine that reads the tables' definitions into its schema history, and stops. */
    public Map<String, String> definitions(Collection<String> tables, LogPosition position) {
        Map<String, String> settings = snapshot(tables, List.of(), position);
        settings.put("snapshot.mode", "configuration_based");
        settings.put("snapshot.mode.configuration.based.snapshot.schema", "true");
        return settings;
    }

    private Map<String, String> settings(
            String mode, Collection<String> tables, List<String> unloggedColumns, LogPosition position) {
        SourceLogin login = database.login();
        Map<String, String> settings = new HashMap<>();
        settings.put("name", database.identity());
        settings.put("topic.prefix", database.identity());
        settings.put("snapshot.mode", mode);
        settings.put("database.hostname", login.host());
        settings.put("database.port", Integer.toString(login.source().port()));
        settings.put("database.user", login.source().user());
        settings.put("database.password", login.password());

        settings.put("skipped.operations", "none");
        settings.put("tombstones.on.delete", "false");
        settings.put("extended.headers.enabled", "false");
        // Each kind of database names its CastingSnapshotQuery, and its ColumnConverter as "values.type".
        settings.put("snapshot.query.mode", "custom");
        settings.put("converters", "values");
        // As exact as "precise", which would turn NaN into null.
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

        try {
            settings.putAll(
                    database.connectorSettings(tables, unloggedColumns, position, !mode.equals("initial_only")));
        } catch (SQLException e) {
            throw new Refusal(login.explain(e));
        }
        return settings;
    }

    /**
     * A Debezium include or exclude list that matches just those names. Debezium splits a list at commas and takes each
     * part for a pattern that ignores case, so every character is escaped.
     */
    public static String exactly(String prefix, Collection<String> names) {
        return names.stream()
                .sorted()
                .map(name -> (prefix + name)
                        .codePoints()
                        .mapToObj(letter -> "\\x{" + Integer.toHexString(letter) + "}")
                        .collect(Collectors.joining("", "(?-i)", "")))
                .collect(Collectors.joining(","));
    }
}
