package dev.varve.e2e.simulation.inprocess;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.primitives.Longs;
import dev.varve.e2e.simulation.oracle.ActualRow;
import dev.varve.e2e.simulation.script.ScriptType;
import dev.varve.fold.memory.MemoryBudget;
import dev.varve.fold.observation.RowLayout;
import dev.varve.fold.refold.ChangeBatch;
import dev.varve.fold.refold.RowChange;
import dev.varve.fold.refold.StoredRows;
import dev.varve.fold.schema.Alteration;
import dev.varve.fold.schema.Column;
import dev.varve.fold.schema.SchemaChange;
import dev.varve.fold.schema.TableSchema;
import dev.varve.fold.version.ParentReference;
import dev.varve.fold.version.TableRow;
import dev.varve.model.Relationship;
import dev.varve.model.value.Times;
import dev.varve.model.value.ValueText;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One entity's table in memory. It applies the product's typed row changes and schema changes, and like PostgreSQL it
 * refuses two rows of one key with the same start.
 */
final class MemoryTable implements StoredRows {
    private static final Set<Column.Role> NOT_SHOWN = EnumSet.of(
            Column.Role.SURROGATE_KEY, Column.Role.LOADED_AT, Column.Role.UPDATED_AT, Column.Role.SOURCE_SYSTEM);

    /** Each key's rows in order of time. The lists are never changed, so a copy of the table can share them. */
    private final Map<String, List<WrittenRow>> byKey = new TreeMap<>();

    /** The surrogate keys of the rows that have given up their start until they are updated. */
    private final Set<Long> vacated = new HashSet<>();

    /** The keys' rows as {@link #resultView} last showed them. A key that is written loses its entry. */
    private final Map<String, List<ActualRow>> shown = new HashMap<>();

    /** Those that have changed the table. */
    private final Set<Long> transactions = new HashSet<>();

    private TableSchema schema;
    long lastSurrogateKey;

    private record WrittenRow(TableRow row, long transaction) {}

    MemoryTable(TableSchema schema) {
        this.schema = schema;
    }

    /** For a transaction that will be rolled back. */
    MemoryTable copy() {
        MemoryTable copy = new MemoryTable(schema);
        copy.byKey.putAll(byKey);
        copy.lastSurrogateKey = lastSurrogateKey;
        return copy;
    }

    Set<Long> transactions() {
        return transactions;
    }

    Set<String> keys() {
        return byKey.keySet();
    }

    ChangeBatch newBatch(long transaction) {
        Map<String, List<RowChange>> changes = new HashMap<>();
        Set<Long> vacating = new HashSet<>();
        return new ChangeBatch() {
            @Override
            public void add(RowChange change) {
                changes.computeIfAbsent(change.key(), key -> new ArrayList<>()).add(change);
            }

            @Override
            public void vacateStart(long surrogateKey) {
                vacating.add(surrogateKey);
            }

            /** The simulation doesn't check the count of unresolved references. */
            @Override
            public void impliedEndChanged(long surrogateKey) {}

            @Override
            public void unresolvedChanged(long surrogateKey, int before, int after) {}

            @Override
            public void write() {
                vacated.addAll(vacating);
                changes.forEach((key, ofKey) -> apply(key, ofKey, transaction));
            }
        };
    }

    private void apply(String key, List<RowChange> changes, long transaction) {
        List<WrittenRow> rows = new ArrayList<>(byKey.getOrDefault(key, List.of()));
        for (RowChange change : changes) {
            if (change instanceof RowChange.Inserted inserted) {
                rows.add(new WrittenRow(inserted.row(), transaction));
            } else if (change instanceof RowChange.Updated updated) {
                TableRow old = remove(rows, updated.after().surrogateKey());
                rows.add(new WrittenRow(
                        updated.onlyEnd() ? old.until(updated.after().to()) : updated.after(), transaction));
            } else {
                remove(rows, ((RowChange.Removed) change).surrogateKey());
            }
        }
        Set<Long> starts = new HashSet<>();
        for (WrittenRow written : rows) {
            if (!vacated.contains(written.row().surrogateKey())
                    && !starts.add(written.row().from())) {
                throw new AssertionError("two rows of the key " + key + " have the same start");
            }
        }
        rows.sort(Comparator.comparingLong(written -> written.row().from()));
        byKey.compute(key, (same, old) -> rows.isEmpty() ? null : rows);
        shown.remove(key);
        transactions.add(transaction);
    }

    private TableRow remove(List<WrittenRow> rows, long surrogateKey) {
        vacated.remove(surrogateKey);
        int index = Iterables.indexOf(rows, written -> written.row().surrogateKey() == surrogateKey);
        if (index < 0) {
            throw new AssertionError("the row " + surrogateKey + " is to be changed, and is not there");
        }
        return rows.remove(index).row();
    }

    /** Does to the stored rows only what the alterations say, so that one which is missing shows. */
    void alter(SchemaChange.AlterTable change, long transaction) {
        transactions.add(transaction);
        boolean onlyFirst = change.alterations().contains(new Alteration.RemoveLaterVersions());
        schema = change.table();
        byKey.replaceAll((key, rows) -> (onlyFirst ? rows.subList(0, 1) : rows)
                .stream()
                        .map(written -> new WrittenRow(altered(written.row(), change), written.transaction()))
                        .toList());
        shown.clear();
    }

    private static TableRow altered(TableRow row, SchemaChange.AlterTable change) {
        Map<String, @Nullable String> cells = RowCells.of(row, change.before().columns());
        for (Alteration alteration : change.alterations()) {
            if (alteration instanceof Alteration.DropColumn drop) {
                cells.remove(drop.column().id());
            } else if (alteration instanceof Alteration.AddColumn add) {
                cells.put(
                        add.column().id(),
                        add.column().required() ? add.column().unknownValue() : null);
            } else if (alteration instanceof Alteration.CastColumn cast
                    && cast.from() == Column.Type.DATE
                    && cast.column().type() == Column.Type.TIMESTAMP) {
                // Every other cast keeps the canonical text.
                cells.computeIfPresent(cast.column().id(), (id, date) -> date + " 00:00:00");
            }
        }
        return RowCells.toRow(cells, change.table());
    }

    /** By business key, the rows as the view {@code _result} shows them. */
    Map<Long, List<ActualRow>> resultView() {
        Map<Long, List<ActualRow>> view = new TreeMap<>();
        byKey.keySet().forEach(key -> view.put(Long.valueOf(key), shown.computeIfAbsent(key, this::show)));
        return view;
    }

    private List<ActualRow> show(String key) {
        List<Column> columns = schema.columns();
        List<TableRow> rows = rowsOf(key);
        List<ActualRow> actual = new ArrayList<>();
        for (int i = 0; i < rows.size(); i++) {
            TableRow row = rows.get(i);
            Map<String, @Nullable String> cells = RowCells.of(row, columns);
            Map<String, @Nullable String> visible = new TreeMap<>();
            for (Column column : columns) {
                if (!NOT_SHOWN.contains(column.role())) {
                    visible.put(column.name(), asOracleSpellsIt(column.type(), cells.get(column.id())));
                }
            }
            if (schema.entity().historized()) {
                visible.put(Column.VALID_TO, asOracleSpellsIt(Column.Type.TIMESTAMP, Times.text(row.to())));
            }
            long transaction = byKey.get(key).get(i).transaction();
            actual.add(new ActualRow(row.surrogateKey(), visible, cells.toString(), Long.toString(transaction)));
        }
        return actual;
    }

    private static @Nullable String asOracleSpellsIt(Column.Type type, @Nullable String canonical) {
        if (canonical == null) {
            return null;
        }
        return switch (type) {
            case BOOLEAN -> ScriptType.text(Boolean.valueOf(canonical));
            case TIMESTAMP -> ScriptType.text(LocalDateTime.parse(canonical.replace(' ', 'T')));
            default -> canonical;
        };
    }

    /** The keys with a row whose {@code via} names one of those keys of the parent. */
    List<String> keysReferringTo(Relationship relationship, List<String> parentKeys) {
        ParentReference reference = ParentReference.allOf(new RowLayout(schema.entity()))
                .get(schema.entity().relationships().indexOf(relationship));
        Set<String> wanted = new HashSet<>(parentKeys);
        return byKey.keySet().stream()
                .filter(key -> byKey.get(key).stream()
                        .anyMatch(written -> wanted.contains(
                                reference.parentKey(written.row().values()))))
                .toList();
    }

    @Override
    public Map<String, List<TableRow>> rows(Collection<String> keys, MemoryBudget budget) {
        return keys.stream().filter(byKey::containsKey).collect(Collectors.toMap(key -> key, this::rowsOf));
    }

    @Override
    public List<TableRow> rowsFrom(String key, long start, MemoryBudget budget) {
        return rowsOf(key).stream().filter(row -> row.from() >= start).toList();
    }

    @Override
    public Map<String, ParentReference.Parent> parents(Collection<String> keys, MemoryBudget budget) {
        return Map.copyOf(Maps.transformValues(
                rows(keys, budget),
                rows -> new ParentReference.Parent(
                        rows.stream().mapToLong(TableRow::from).toArray(),
                        rows.stream().mapToLong(TableRow::surrogateKey).toArray())));
    }

    @Override
    public long widestRow(String key, long start) {
        return rowsOf(key).stream()
                .mapToLong(row -> ValueText.bytes(row.values()))
                .max()
                .orElse(0);
    }

    @Override
    public List<TableRow> outlines(String key, long start, long widest, UnaryOperator<TableRow> outline) {
        return rowsOf(key).stream()
                .filter(row -> row.from() >= start)
                .map(outline)
                .toList();
    }

    @Override
    public Map<Long, TableRow> rowsNumbered(long[] surrogateKeys) {
        return byKey.values().stream()
                .flatMap(List::stream)
                .map(WrittenRow::row)
                .filter(row -> Longs.contains(surrogateKeys, row.surrogateKey()))
                .collect(Collectors.toMap(TableRow::surrogateKey, row -> row));
    }

    /** Where the table doesn't store ends, a row ends when the next one starts. */
    List<TableRow> rowsOf(String key) {
        List<TableRow> rows = new ArrayList<>(Lists.transform(byKey.getOrDefault(key, List.of()), WrittenRow::row));
        for (int i = 0; i < rows.size() && !schema.storesEnd(); i++) {
            rows.set(i, rows.get(i).until(i + 1 < rows.size() ? rows.get(i + 1).from() : Times.END));
        }
        return rows;
    }
}
