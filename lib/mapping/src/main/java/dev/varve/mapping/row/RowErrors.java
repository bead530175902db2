package dev.varve.mapping.row;

import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Why rows of a batch are bad. A row keeps its first reason, since later ones tend to follow from it. */
public final class RowErrors {
    private final SortedMap<Integer, String> reasons = new TreeMap<>();

    public void add(int row, String reason) {
        reasons.putIfAbsent(row, reason);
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
