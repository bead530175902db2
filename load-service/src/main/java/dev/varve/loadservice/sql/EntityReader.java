package dev.varve.loadservice.sql;

import static java.util.stream.Collectors.joining;

import com.google.common.primitives.Longs;
import dev.varve.core.ddl.Table;
import dev.varve.core.fold.Reference;
import dev.varve.core.fold.RowHash;
import dev.varve.core.fold.TableRow;
import dev.varve.core.model.Entity;
import dev.varve.core.model.Scd;
import dev.varve.core.value.Times;
import dev.varve.platform.sql.Databases;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;

/** Reads an entity's table by business key. */
public final class EntityReader {
    private final Handle handle;
    private final Table table;
    private final Entity entity;
    private final KeyList keys;

    EntityReader(Handle handle, Table table) {
        this.handle = handle;
        this.table = table;
        this.entity = table.entity();
        this.keys = new KeyList(entity.keys());
    }

    public long highestSurrogateKey() {
        return handle.createQuery("SELECT coalesce(max(%s), 0) FROM %s".formatted(table.surrogateKey(), table.name()))
                .mapTo(long.class)
                .one();
    }

    /** The rows of those of the keys that have any, in order of time. */
    public Map<String, List<TableRow>> rows(Collection<String> wanted) {
        return rows(wanted, "");
    }

    /** Those of a key's rows that start at that time or later, in order of time. */
    public List<TableRow> rowsFrom(String key, long start) {
        String condition = start == Times.BEGIN ? "" : " AND %s >= '%s'".formatted(Table.FROM, Times.text(start));
        return rows(List.of(key), condition).getOrDefault(key, List.of());
    }

    private Map<String, List<TableRow>> rows(Collection<String> wanted, String condition) {
        List<String> columns = new ArrayList<>(List.of(
                table.storesEnd() ? Table.TO : "NULL::timestamp",
                Table.EFFECTIVE,
                Table.DELETED,
                RowHash.stored(entity, Scd.SCD1) ? Table.SCD1_HASH : "NULL::bytea",
                RowHash.stored(entity, Scd.SCD2) ? Table.SCD2_HASH : "NULL::bytea",
                "ctid"));
        entity.properties().forEach(property -> columns.add(Table.column(property) + "::text"));
        columns.add(Table.SOURCE_SYSTEM);
        entity.relationships().forEach(relationship -> columns.add(Table.column(relationship)));

        Map<String, List<TableRow>> rows = new HashMap<>(2 * wanted.size());
        select(wanted, condition, columns).reduceResultSet(rows, (found, result, context) -> {
            found.computeIfAbsent(result.getString(1), key -> new ArrayList<>(2))
                    .add(row(result));
            return found;
        });
        rows.values().forEach(this::order);
        return rows;
    }

    /** The versions of those of the keys that have any, for rows that refer to them. */
    public Map<String, Reference.Parent> parents(Collection<String> wanted) {
        Map<String, TreeMap<Long, Long>> versions = select(wanted, KeyList.unlessEmpty(table), List.of())
                .reduceResultSet(new HashMap<>(), (found, result, context) -> {
                    found.computeIfAbsent(result.getString(1), key -> new TreeMap<>())
                            .put(micros(result, 3, Times.BEGIN), result.getLong(2));
                    return found;
                });
        Map<String, Reference.Parent> parents = new HashMap<>();
        versions.forEach((key, byStart) -> parents.put(
                key, new Reference.Parent(Longs.toArray(byStart.keySet()), Longs.toArray(byStart.values()))));
        return parents;
    }

    /** The table's keys whose SHA-256, in hex, is among those. It reads the whole table. */
    public List<String> keysWithDigests(Collection<String> digests) {
        return handle.createQuery("""
                        SELECT DISTINCT %1$s FROM %2$s
                        WHERE %3$s <> -1 AND encode(sha256(convert_to(%1$s, 'UTF8')), 'hex') = ANY(:digests::text[])""".formatted(keys.text(), table.name(), table.surrogateKey()))
                .bindArray("digests", String.class, digests)
                .mapTo(String.class)
                .list();
    }

    /** A query of the {@code key} of every row. */
    String keysQuery() {
        return "SELECT (%s) COLLATE \"C\" AS key FROM %s WHERE %s <> -1"
                .formatted(keys.text(), table.name(), table.surrogateKey());
    }

    /** The business key, the surrogate key and the start of each row, then the other columns. */
    private Query select(Collection<String> wanted, String condition, List<String> others) {
        String sql = "SELECT %s, %s, %s%s FROM %s WHERE %2$s <> -1"
                .formatted(
                        keys.text(),
                        table.surrogateKey(),
                        entity.historized() ? Table.FROM : "NULL::timestamp",
                        others.stream().map(column -> ", " + column).collect(joining()),
                        keys.rowsOf(table, condition));
        return keys.bind(Databases.binary(handle.createQuery(sql)), wanted);
    }

    private TableRow row(ResultSet result) throws SQLException {
        int column = 10;
        @Nullable String[] values = new String[entity.properties().size() + 1];
        for (int slot = 0; slot < values.length; slot++) {
            values[slot] = result.getString(column++);
        }
        long[] references = new long[entity.relationships().size()];
        for (int i = 0; i < references.length; i++) {
            references[i] = result.getLong(column++);
        }
        return new TableRow(
                result.getLong(2),
                micros(result, 3, Times.BEGIN),
                micros(result, 4, Times.END),
                micros(result, 5, Times.BEGIN),
                result.getBoolean(6),
                values,
                references,
                result.getBytes(7),
                result.getBytes(8),
                result.getString(9));
    }

    private void order(List<TableRow> rows) {
        rows.sort(Comparator.comparingLong(TableRow::from));
        for (int i = 1; i < rows.size() && !table.storesEnd(); i++) {
            rows.set(i - 1, rows.get(i - 1).until(rows.get(i).from()));
        }
    }

    private static long micros(ResultSet result, int column, long otherwise) throws SQLException {
        LocalDateTime time = result.getObject(column, LocalDateTime.class);
        return time == null ? otherwise : Times.micros(time);
    }
}
