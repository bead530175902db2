package dev.varve.e2e.simulation.driver;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.primitives.Longs;
import dev.varve.e2e.simulation.oracle.ActualRow;
import dev.varve.e2e.simulation.script.Days;
import dev.varve.e2e.simulation.script.ScriptEntity;
import dev.varve.e2e.simulation.script.ScriptModel;
import dev.varve.e2e.simulation.script.ScriptType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;

/** Reads the entities' rows from PostgreSQL through their views, as a user would. */
public record ResultViews(Jdbi database) {
    private static final Set<String> NOT_PREDICTED =
            Set.of("bg_loadtimestamp", "bg_updatetimestamp", "bg_sourcesystem");

    /** By entity and business key, each key's rows in order of time. */
    public Map<String, Map<Long, List<ActualRow>>> read(ScriptModel model) {
        Map<String, Map<Long, List<ActualRow>>> tables = new HashMap<>();
        try (Handle handle = database.open();
                Statement statement = handle.getConnection().createStatement()) {
            for (ScriptEntity entity : model.entities()) {
                tables.put(entity.name(), read(statement, model.slug(entity.name()), entity.historized()));
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        return tables;
    }

    /** See {@link Driver#changes}. */
    public Map<String, Driver.Changes> changes(ScriptModel model) {
        List<String> logs = texts("""
                SELECT concat(entity, '|', kind = 'migration') FROM cor.load_log
                WHERE change_number IS NOT NULL AND starts_with(entity, '%s')""".formatted(model.slug("")));
        return Maps.toMap(
                Lists.transform(model.entities(), ScriptEntity::name),
                name -> new Driver.Changes(
                        Collections.frequency(logs, model.slug(name) + "|f"),
                        Collections.frequency(logs, model.slug(name) + "|t")));
    }

    /** See {@link Driver#rejectedKeys}. */
    public Map<String, Set<@Nullable Long>> rejectedKeys(ScriptModel model) {
        Map<String, Set<@Nullable Long>> keys = new HashMap<>();
        for (String reject : texts("""
                SELECT concat(replace(slug, '%1$s', ''), '|', key) FROM stg.reject JOIN stg.entity e ON e.id = entity
                WHERE starts_with(slug, '%1$s')""".formatted(model.slug("")))) {
            List<String> cells = Splitter.on('|').splitToList(reject);
            keys.computeIfAbsent(cells.get(0), entity -> new HashSet<>()).add(Longs.tryParse(cells.get(1)));
        }
        return keys;
    }

    public Instant now() {
        String micros = texts("SELECT (extract(epoch FROM clock_timestamp()) * 1e6)::bigint")
                .get(0);
        return Instant.EPOCH.plus(Long.parseLong(micros), ChronoUnit.MICROS);
    }

    /** The surrogate keys in an entity's view of what exists now. */
    List<Long> current(String slug) {
        return texts("SELECT %1$s_sk FROM cor.cor_en_%1$s_current".formatted(slug)).stream()
                .map(Long::valueOf)
                .toList();
    }

    private List<String> texts(String query) {
        return database.withHandle(
                handle -> handle.select(query).mapTo(String.class).list());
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
