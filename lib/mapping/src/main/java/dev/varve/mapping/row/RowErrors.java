package dev.varve.mapping.row;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Why rows of a batch are bad. A row keeps its first reason, since later ones tend to follow from it. */
public final class RowErrors {
    private final SortedMap<Integer, String> reasons = new TreeMap<>();
    private final Map<Integer, List<String>> columns = new HashMap<>();

    /** For a fault that is no single column's. */
    public void add(int row, String reason) {
        add(row, reason, List.of());
    }

    /** {@code badColumns} are the source columns at fault, as the source or the import's mappings name them. */
    public void add(int row, String reason, List<String> badColumns) {
        if (reasons.putIfAbsent(row, reason) == null) {
            columns.put(row, badColumns);
        }
    }

    public void remove(int row) {
        reasons.remove(row);
        columns.remove(row);
    }

    /** The columns that the row's reason is about. */
    public List<String> badColumns(int row) {
        return columns.getOrDefault(row, List.of());
    }

    public boolean has(int row) {
        return of(row) != null;
    }

    /** Null for a good row. */
    public @Nullable String of(int row) {
        return reasons.isEmpty() ? null : reasons.get(row);
    }

    /** In the order of the rows. */
    public Map<Integer, String> byRow() {
        return Collections.unmodifiableMap(reasons);
    }
}
