package dev.varve.e2e.simulation.driver;

import dev.varve.e2e.harness.DatabaseClient;
import dev.varve.e2e.simulation.oracle.ActualRow;
import dev.varve.e2e.simulation.script.Days;
import dev.varve.e2e.simulation.script.ScriptEntity;
import dev.varve.e2e.simulation.script.ScriptModel;
import dev.varve.e2e.simulation.script.ScriptType;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads the entities' rows from PostgreSQL through their views, as a user would. */
record ResultViews(DatabaseClient database) {
    private static final Set<String> NOT_PREDICTED =
            Set.of("bg_loadtimestamp", "bg_updatetimestamp", "bg_sourcesystem");

    /** By entity and business key, each key's rows in order of time. */
    Map<String, Map<Long, List<ActualRow>>> read(ScriptModel model) {
        Map<String, Map<Long, List<ActualRow>>> tables = new HashMap<>();
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            for (ScriptEntity entity : model.entities()) {
                tables.put(entity.name(), read(statement, model.slug(entity.name()), entity.historized()));
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        return tables;
    }

    /** How many loads have committed so far. */
    int loads(ScriptModel model) {
        return Integer.parseInt(database.rows(
                        "SELECT count(*) FROM cor.load_log WHERE kind = 'load' AND NOT dry_run AND starts_with(entity, '%s')"
                                .formatted(model.prefix()))
                .get(0));
    }

    /** The surrogate keys in an entity's view of what exists now. */
    List<Long> current(String slug) {
        return database.rows("SELECT %1$s_sk FROM cor.cor_en_%1$s_current".formatted(slug)).stream()
                .map(Long::valueOf)
                .toList();
    }

    private static Map<Long, List<ActualRow>> read(Statement statement, String slug, boolean historized)
            throws SQLException {
        String query = """
                SELECT t.%1$s_sk, to_jsonb(t) - 'bg_updatetimestamp', t.xmin, r.*
                FROM cor.cor_en_%1$s t LEFT JOIN cor.cor_en_%1$s_result r USING (%1$s_sk)
                WHERE t.%1$s_sk <> -1
                ORDER BY %2$s""".formatted(slug, historized ? "t.bg_validfromtimestamp" : "1");
        Map<Long, List<ActualRow>> table = new TreeMap<>();
        try (ResultSet result = statement.executeQuery(query)) {
            while (result.next()) {
                Map<String, @Nullable String> columns = new TreeMap<>();
                for (int column = 4; column <= result.getMetaData().getColumnCount(); column++) {
                    columns.put(result.getMetaData().getColumnName(column), text(result, column));
                }
                columns.keySet().removeAll(NOT_PREDICTED);
                columns.remove(slug + "_sk");
                table.computeIfAbsent(Long.valueOf(columns.get("id")), unused -> new ArrayList<>())
                        .add(new ActualRow(result.getLong(1), columns, result.getString(2), result.getString(3)));
            }
        }
        return table;
    }

    private static @Nullable String text(ResultSet result, int column) throws SQLException {
        Object value = result.getObject(column);
        if (value instanceof Timestamp) {
            return ScriptType.text(Days.simulated(result.getObject(column, LocalDateTime.class)));
        }
        return value == null
                ? null
                : value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : ScriptType.text(value);
    }
}
