package dev.varve.loadservice.table;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import dev.varve.fold.memory.MemoryBudget;
import dev.varve.fold.memory.WindowedList;
import dev.varve.fold.version.ParentReference;
import dev.varve.fold.version.RowHash;
import dev.varve.fold.version.TableRow;
import dev.varve.model.Entity;
import dev.varve.model.Property;
import dev.varve.model.Scd;
import dev.varve.model.value.Times;
import dev.varve.model.value.ValueType;
import dev.varve.platform.database.Databases;
import dev.varve.platform.table.EntityTable;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongConsumer;
import java.util.function.UnaryOperator;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;

/** Reads an entity's table by business key. */
public final class RowReadStore {
    /** The memory that a row takes besides its values, and that a version of a parent takes. */
    private static final int ROW_BYTES = 250;

    private static final int PARENT_VERSION_BYTES = 40;

    private static final int FIRST_VALUE_COLUMN = 11;

    private final Handle handle;
    private final EntityTable table;
    private final Entity entity;
    private final KeyColumns keys;

    private record ParentVersion(long start, long surrogateKey) {}

    RowReadStore(Handle handle, EntityTable table) {
        this.handle = handle;
        this.table = table;
        this.entity = table.entity();
        this.keys = new KeyColumns(entity.keys());
    }

    public long highestSurrogateKey() {
        return handle.createQuery("SELECT coalesce(max(%s), 0) FROM %s".formatted(table.surrogateKey(), table.name()))
                .mapTo(long.class)
                .one();
    }

    /** The rows of those of the keys that have any, in order of time. */
    public Map<String, List<TableRow>> rows(Collection<String> wanted, MemoryBudget budget) {
        return rows(wanted, "", budget);
    }

    /** Those of a key's rows that start at that time or later, in order of time. */
    public List<TableRow> rowsFrom(String key, long start, MemoryBudget budget) {
        return rows(List.of(key), startsFrom(start), budget).getOrDefault(key, List.of());
    }

    /** Roughly the memory that the largest of a key's rows from that time on takes. */
    public long widestRow(String key, long start) {
        String sql =
                "SELECT coalesce(max(%s), 0) FROM %s".formatted(textBytes(), keys.rowsOf(table, startsFrom(start)));
        return bytes(keys.bind(handle.createQuery(sql), List.of(key))
                .mapTo(long.class)
                .one());
    }

    /** What {@code outline} keeps of each of those rows, in order of time. {@code widest} is {@link #widestRow}. */
    public List<TableRow> outlines(String key, long start, long widest, UnaryOperator<TableRow> outline) {
        List<TableRow> rows = keys.bind(selectRows(keys.rowsOf(table, startsFrom(start)), false), List.of(key))
                .setFetchSize((int) (1 + WindowedList.WINDOW_BYTES / widest))
                .map((result, context) -> outline.apply(row(result)))
                .collect(toCollection(ArrayList::new));
        order(rows);
        return rows;
    }

    /** By their surrogate keys. Their ends are right only if the table stores them. */
    public Map<Long, TableRow> rowsNumbered(long[] surrogateKeys) {
        String found = "(SELECT *, ctid FROM %s WHERE %s = ANY(%s)) found"
                .formatted(table.name(), table.surrogateKey(), Databases.unseen(":numbers", "bigint"));
        return selectRows(found, false)
                .bind("numbers", Databases.array(surrogateKeys))
                .map((result, context) -> row(result))
                .collectToMap(TableRow::surrogateKey, row -> row);
    }

    /** The versions of those of the keys that have any, for rows that refer to them. */
    public Map<String, ParentReference.Parent> parents(Collection<String> wanted, MemoryBudget budget) {
        Map<String, List<ParentVersion>> versions = keys.bind(
                        select(keys.rowsOf(table, KeyColumns.unlessEmpty(table)), List.of()), wanted)
                .setFetchSize(KeyListStore.KEYS_AT_A_TIME)
                .reduceResultSet(new HashMap<>(), (found, result, context) -> {
                    budget.spend(PARENT_VERSION_BYTES);
                    found.computeIfAbsent(result.getString(1), key -> new ArrayList<>(2))
                            .add(new ParentVersion(micros(result, 3, Times.BEGIN), result.getLong(2)));
                    return found;
                });
        Map<String, ParentReference.Parent> parents = new HashMap<>();
        versions.forEach((key, ofKey) -> {
            ofKey.sort(Comparator.comparingLong(ParentVersion::start));
            long[] starts = new long[ofKey.size()];
            long[] surrogateKeys = new long[ofKey.size()];
            Arrays.setAll(starts, i -> ofKey.get(i).start());
            Arrays.setAll(surrogateKeys, i -> ofKey.get(i).surrogateKey());
            parents.put(key, new ParentReference.Parent(starts, surrogateKeys));
        });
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

    /** Wide rows come without their texts at first, and are read again once it is known that all fit in the budget. */
    private Map<String, List<TableRow>> rows(Collection<String> wanted, String condition, MemoryBudget budget) {
        AtomicBoolean wide = new AtomicBoolean();
        Map<String, List<TableRow>> rows = rows(wanted, condition, true, textBytes -> {
            budget.spend(bytes(textBytes));
            if (textBytes > Databases.WIDE_ROW_BYTES) {
                wide.set(true);
            }
        });
        return wide.get() ? rows(wanted, condition, false, textBytes -> {}) : rows;
    }

    private Map<String, List<TableRow>> rows(
            Collection<String> wanted, String condition, boolean withholdsWide, LongConsumer textBytes) {
        Map<String, List<TableRow>> rows = keys.bind(selectRows(keys.rowsOf(table, condition), withholdsWide), wanted)
                .setFetchSize(Databases.FETCH_ROWS)
                .reduceResultSet(new HashMap<>(2 * wanted.size()), (found, result, context) -> {
                    textBytes.accept(result.getLong(FIRST_VALUE_COLUMN - 1));
                    found.computeIfAbsent(result.getString(1), key -> new ArrayList<>(2))
                            .add(row(result));
                    return found;
                });
        rows.values().forEach(this::order);
        return rows;
    }

    private Query selectRows(String found, boolean withholdsWide) {
        UnaryOperator<String> text = column -> withholdsWide
                ? "CASE WHEN bg_bytes <= %d THEN %s END".formatted(Databases.WIDE_ROW_BYTES, column)
                : column;
        List<String> columns = new ArrayList<>(List.of(
                table.storesEnd() ? EntityTable.TO : "NULL::timestamp",
                EntityTable.EFFECTIVE,
                EntityTable.DELETED,
                RowHash.stored(entity, Scd.SCD1) ? EntityTable.SCD1_HASH : "NULL::bytea",
                RowHash.stored(entity, Scd.SCD2) ? EntityTable.SCD2_HASH : "NULL::bytea",
                "ctid",
                "bg_bytes"));
        for (Property property : entity.properties()) {
            String column = EntityTable.column(property) + "::text";
            columns.add(property.type() == ValueType.TEXT ? text.apply(column) : column);
        }
        columns.add(text.apply(EntityTable.SOURCE_SYSTEM));
        entity.relationships().forEach(relationship -> columns.add(EntityTable.column(relationship)));
        return select("(SELECT *, %s AS bg_bytes FROM %s OFFSET 0) sized".formatted(textBytes(), found), columns);
    }

    /** The business key, the surrogate key and the start of each row that is found, then the other columns. */
    private Query select(String found, List<String> others) {
        return Databases.binary(handle.createQuery("SELECT %s, %s, %s%s FROM %s WHERE %2$s <> -1"
                .formatted(
                        keys.text(),
                        table.surrogateKey(),
                        entity.historized() ? EntityTable.FROM : "NULL::timestamp",
                        others.stream().map(column -> ", " + column).collect(joining()),
                        found)));
    }

    private String textBytes() {
        return EntityTable.textBytes(entity) + " + coalesce(octet_length(" + EntityTable.SOURCE_SYSTEM + "), 0)";
    }

    private long bytes(long textBytes) {
        return ROW_BYTES + 60L * entity.properties().size() + textBytes;
    }

    private static String startsFrom(long start) {
        return start == Times.BEGIN ? "" : " AND %s >= '%s'".formatted(EntityTable.FROM, Times.text(start));
    }

    private TableRow row(ResultSet result) throws SQLException {
        int column = FIRST_VALUE_COLUMN;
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
