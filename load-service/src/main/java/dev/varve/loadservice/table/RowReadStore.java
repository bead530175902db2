package dev.varve.loadservice.table;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import dev.varve.fold.memory.MemoryBudget;
import dev.varve.fold.memory.WindowedList;
import dev.varve.fold.refold.StoredRows;
import dev.varve.fold.schema.Column;
import dev.varve.fold.version.ParentReference;
import dev.varve.fold.version.TableRow;
import dev.varve.model.Entity;
import dev.varve.model.value.Times;
import dev.varve.platform.database.Databases;
import dev.varve.platform.table.EntityTable;
import dev.varve.platform.table.KeyColumns;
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

/** Reads an entity's table by business key. Results are read by position, since this runs for every stored row. */
public final class RowReadStore implements StoredRows {
    /** The memory that a row takes besides its values. */
    private static final int ROW_BYTES = 250;

    private static final int PARENT_VERSION_BYTES = 40;
    private static final int PARENT_VERSIONS_A_FETCH = 5_000;

    // The positions in the result of selectRows. The schema's columns follow them.
    private static final int KEY = 1;
    private static final int TEXT_BYTES = 2;
    private static final int CTID = 3;

    private final Handle handle;
    private final EntityTable table;
    private final Entity entity;
    private final KeyColumns keys;
    private final Column[] columns;

    /** Where PostgreSQL held a row when it was read. */
    record Ctid(String text) implements TableRow.Locator {}

    private record ParentVersion(long start, long surrogateKey) {}

    public RowReadStore(Handle handle, EntityTable table) {
        this.handle = handle;
        this.table = table;
        this.entity = table.entity();
        this.keys = new KeyColumns(entity.keys());
        this.columns = table.schema().columns().stream()
                .filter(column -> !column.isLoadTime())
                .toArray(Column[]::new);
    }

    /** Not above 0 if the table has only the unknown member. */
    public long highestSurrogateKey() {
        return handle.createQuery("SELECT coalesce(max(%s), 0) FROM %s".formatted(table.surrogateKey(), table.name()))
                .mapTo(long.class)
                .one();
    }

    @Override
    public Map<String, List<TableRow>> rows(Collection<String> wanted, MemoryBudget budget) {
        return rowsWithin(budget, wanted, "");
    }

    @Override
    public List<TableRow> rowsFrom(String key, long start, MemoryBudget budget) {
        return rowsWithin(budget, List.of(key), startsFrom(start)).getOrDefault(key, List.of());
    }

    @Override
    public long widestRow(String key, long start) {
        String sql =
                "SELECT coalesce(max(%s), 0) FROM %s".formatted(textBytes(), keys.rowsOf(table, startsFrom(start)));
        return bytes(keys.bind(handle.createQuery(sql), List.of(key))
                .mapTo(long.class)
                .one());
    }

    @Override
    public List<TableRow> outlines(String key, long start, long widest, UnaryOperator<TableRow> outline) {
        List<TableRow> rows = keys.bind(selectRows(keys.rowsOf(table, startsFrom(start)), false), List.of(key))
                .setFetchSize((int) (1 + WindowedList.WINDOW_BYTES / widest))
                .map((result, context) -> outline.apply(row(result)))
                .collect(toCollection(ArrayList::new));
        order(rows);
        return rows;
    }

    @Override
    public Map<Long, TableRow> rowsNumbered(long[] surrogateKeys) {
        String found = "(SELECT *, ctid FROM %s WHERE %s = ANY(%s)) found"
                .formatted(table.name(), table.surrogateKey(), Databases.unseen(":numbers", "bigint"));
        return selectRows(found, false)
                .bind("numbers", Databases.array(surrogateKeys))
                .map((result, context) -> row(result))
                .collectToMap(TableRow::surrogateKey, row -> row);
    }

    @Override
    public Map<String, ParentReference.Parent> parents(Collection<String> wanted, MemoryBudget budget) {
        String selected = table.surrogateKey() + ", " + (entity.historized() ? Column.VALID_FROM : "NULL::timestamp");
        Map<String, List<ParentVersion>> versions = keys.bind(
                        select(selected, keys.rowsOf(table, KeyColumns.unlessEmpty(table))), wanted)
                .setFetchSize(PARENT_VERSIONS_A_FETCH)
                .reduceResultSet(new HashMap<>(), (found, result, context) -> {
                    budget.spend(PARENT_VERSION_BYTES);
                    found.computeIfAbsent(result.getString(KEY), key -> new ArrayList<>(2))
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

    /** Wide rows come without their texts at first, and are read again once it is known that all fit in the budget. */
    private Map<String, List<TableRow>> rowsWithin(MemoryBudget budget, Collection<String> wanted, String condition) {
        AtomicBoolean wide = new AtomicBoolean();
        Map<String, List<TableRow>> rows = read(wanted, condition, true, textBytes -> {
            budget.spend(bytes(textBytes));
            if (textBytes > Databases.WIDE_ROW_BYTES) {
                wide.set(true);
            }
        });
        return wide.get() ? read(wanted, condition, false, textBytes -> {}) : rows;
    }

    private Map<String, List<TableRow>> read(
            Collection<String> wanted, String condition, boolean withholdsWide, LongConsumer onTextBytes) {
        Map<String, List<TableRow>> rows = keys.bind(selectRows(keys.rowsOf(table, condition), withholdsWide), wanted)
                .setFetchSize(Databases.FETCH_ROWS)
                .reduceResultSet(new HashMap<>(2 * wanted.size()), (found, result, context) -> {
                    onTextBytes.accept(result.getLong(TEXT_BYTES));
                    found.computeIfAbsent(result.getString(KEY), key -> new ArrayList<>(2))
                            .add(row(result));
                    return found;
                });
        rows.values().forEach(this::order);
        return rows;
    }

    /** Properties come as text, which is their canonical form unless someone has changed them by hand. */
    private Query selectRows(String found, boolean withholdsWide) {
        String selected = Arrays.stream(columns)
                .map(column -> {
                    String value = EntityTable.column(column) + (column.role() == Column.Role.PROPERTY ? "::text" : "");
                    return withholdsWide && column.type() == Column.Type.TEXT
                            ? "CASE WHEN bg_bytes <= %d THEN %s END".formatted(Databases.WIDE_ROW_BYTES, value)
                            : value;
                })
                .collect(joining(", ", "bg_bytes, ctid, ", ""));
        return select(selected, "(SELECT *, %s AS bg_bytes FROM %s OFFSET 0) sized".formatted(textBytes(), found));
    }

    /** Selects the business key and then those columns. */
    private Query select(String selected, String found) {
        return Databases.binary(handle.createQuery(
                "SELECT %s, %s FROM %s WHERE %s <> -1".formatted(keys.text(), selected, found, table.surrogateKey())));
    }

    private TableRow row(ResultSet result) throws SQLException {
        @Nullable String[] values = new String[entity.properties().size() + 1];
        long[] references = new long[entity.relationships().size()];
        long surrogateKey = 0;
        long from = Times.BEGIN;
        long to = Times.END;
        long effective = Times.BEGIN;
        boolean deleted = false;
        byte[] scd1Hash = null;
        byte[] scd2Hash = null;
        int at = CTID;
        for (Column column : columns) {
            at++;
            switch (column.role()) {
                case SURROGATE_KEY -> surrogateKey = result.getLong(at);
                case PROPERTY -> values[column.index()] = result.getString(at);
                case REFERENCE -> references[column.index()] = result.getLong(at);
                case VALID_FROM -> from = micros(result, at, Times.BEGIN);
                case VALID_TO -> to = micros(result, at, Times.END);
                case EFFECTIVE -> effective = micros(result, at, Times.BEGIN);
                case DELETED -> deleted = result.getBoolean(at);
                case SOURCE_SYSTEM -> values[values.length - 1] = result.getString(at);
                case SCD1_HASH -> scd1Hash = result.getBytes(at);
                case SCD2_HASH -> scd2Hash = result.getBytes(at);
                case LOADED_AT, UPDATED_AT -> {} // not selected
            }
        }
        return new TableRow(
                surrogateKey,
                from,
                to,
                effective,
                deleted,
                values,
                references,
                scd1Hash,
                scd2Hash,
                new Ctid(result.getString(CTID)));
    }

    /** Sorts a key's rows by time, and gives them their ends if the table doesn't store those. */
    private void order(List<TableRow> rows) {
        rows.sort(Comparator.comparingLong(TableRow::from));
        for (int i = 1; i < rows.size() && !table.schema().storesEnd(); i++) {
            rows.set(i - 1, rows.get(i - 1).until(rows.get(i).from()));
        }
    }

    private String textBytes() {
        return EntityTable.textBytes(entity) + " + coalesce(octet_length(" + Column.SOURCE_SYSTEM + "), 0)";
    }

    private long bytes(long textBytes) {
        return ROW_BYTES + 60L * entity.properties().size() + textBytes;
    }

    private static String startsFrom(long start) {
        return start == Times.BEGIN ? "" : " AND %s >= '%s'".formatted(Column.VALID_FROM, Times.text(start));
    }

    private static long micros(ResultSet result, int column, long otherwise) throws SQLException {
        LocalDateTime time = result.getObject(column, LocalDateTime.class);
        return time == null ? otherwise : Times.micros(time);
    }
}
