package dev.varve.importworker.reading;

import dev.varve.fold.memory.MemoryBudget;
import dev.varve.fold.schema.Column;
import dev.varve.mapping.reading.InputVersion;
import dev.varve.mapping.reading.Inputs;
import dev.varve.mapping.reading.ReadingImport;
import dev.varve.model.Entity;
import dev.varve.model.InputColumns.InputColumn;
import dev.varve.model.Model;
import dev.varve.model.Property;
import dev.varve.model.retype.NarrowedKey;
import dev.varve.model.value.Times;
import dev.varve.model.value.ValueText;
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
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Reads the versions of a reading import's inputs from their tables, in the caller's snapshot. */
public final class InputTableStore implements Inputs {
    /** Few, since the driver holds them all, and a text may be long. */
    static final int ROWS_A_FETCH = 200;

    private static final int VERSION_BYTES = 150;

    private final Handle handle;
    private final Model model;
    private final ReadingImport reading;
    private final PartnerLookup partners;

    /** See {@link Inputs#keysWith}. */
    public interface PartnerLookup {
        Collection<String> keysWith(ReadingImport.JoinEnd end, Collection<String> values, MemoryBudget budget);
    }

    @SuppressWarnings("ArrayRecordComponent") // never compared as a whole, and copies would cost
    private record StoredVersion(
            long from,
            long effective,
            boolean deleted,
            @Nullable String[] values) {}

    public InputTableStore(Handle handle, Model model, ReadingImport reading, PartnerLookup partners) {
        this.handle = handle;
        this.model = model;
        this.reading = reading;
        this.partners = partners;
    }

    @Override
    public Collection<String> keysWith(ReadingImport.JoinEnd end, Collection<String> values, MemoryBudget budget) {
        return partners.keysWith(end, values, budget);
    }

    @Override
    public List<InputVersion> versions(int side, Collection<String> keys, MemoryBudget budget) {
        Entity input = reading.inputs().get(side);
        Map<String, List<StoredVersion>> stored = read(input, reading.columnsOf(side), keys, budget);
        List<InputVersion> versions = new ArrayList<>(stored.size());
        stored.forEach((key, ofKey) -> {
            ofKey.sort(Comparator.comparingLong(StoredVersion::from));
            addLiving(versions, key, ofKey, Math.max(ofKey.get(0).effective(), Times.BEGIN + 1));
        });
        return versions;
    }

    /** Versions that differ only in what the import doesn't read become one. */
    private static void addLiving(List<InputVersion> versions, String key, List<StoredVersion> stored, long observed) {
        long from = Times.BEGIN;
        for (int i = 0; i < stored.size(); i++) {
            StoredVersion version = stored.get(i);
            StoredVersion next = i + 1 < stored.size() ? stored.get(i + 1) : null;
            if (next == null
                    || next.deleted() != version.deleted()
                    || !Arrays.equals(next.values(), version.values())) {
                long to = next == null ? Times.END : next.from();
                if (!version.deleted()) {
                    versions.add(new InputVersion(key, from, to, observed, version.values()));
                }
                from = to;
            }
        }
    }

    /** Results are read by position, since this runs for every version. */
    private Map<String, List<StoredVersion>> read(
            Entity input, List<InputColumn> columns, Collection<String> keys, MemoryBudget budget) {
        EntityTable table = new EntityTable(input, model.settings());
        KeyColumns keyColumns = new KeyColumns(input.keys());
        String sql = "SELECT %s, %s, %s, %s%s FROM %s WHERE %s <> -1"
                .formatted(
                        keyColumns.text(),
                        input.historized() ? Column.VALID_FROM : Column.EFFECTIVE,
                        firstObservation(input),
                        Column.DELETED,
                        columns.stream()
                                .map(column -> ", " + KeyColumns.canonical(column.property()))
                                .collect(Collectors.joining()),
                        keyColumns.rowsOf(table, KeyColumns.unlessEmpty(table)),
                        table.surrogateKey());
        return keyColumns
                .bind(Databases.binary(handle.createQuery(sql)), possibleKeys(input, keys))
                .setFetchSize(ROWS_A_FETCH)
                .reduceResultSet(new HashMap<>(2 * keys.size()), (found, row, context) -> {
                    @Nullable String[] values = new String[input.properties().size()];
                    for (int i = 0; i < columns.size(); i++) {
                        values[columns.get(i).slot()] = row.getString(5 + i);
                    }
                    budget.spend(VERSION_BYTES + ValueText.bytes(values));
                    found.computeIfAbsent(row.getString(1), key -> new ArrayList<>(2))
                            .add(new StoredVersion(micros(row, 2), micros(row, 3), row.getBoolean(4), values));
                    return found;
                });
    }

    /**
     * SQL for when the key of a first version was first observed. A fact has its {@code effective} property in that place, which
     * may lie in the future, although the fact is current from its load on.
     */
    private static String firstObservation(Entity input) {
        return input.effective() == null
                ? Column.EFFECTIVE
                : "least(%s, %s)".formatted(Column.EFFECTIVE, Column.LOADED_AT);
    }

    /** Leaves out the texts that no key of the entity can be, such as a join value {@code A7} for an integer key. */
    static List<String> possibleKeys(Entity entity, Collection<String> texts) {
        List<Property> parts = entity.keys();
        return texts.stream()
                .filter(text -> NarrowedKey.isCanonical(text, parts))
                .toList();
    }

    private static long micros(ResultSet row, int column) throws SQLException {
        return Times.micros(row.getObject(column, LocalDateTime.class));
    }
}
