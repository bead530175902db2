package dev.varve.fold.version;

import dev.varve.fold.observation.RowLayout;
import dev.varve.model.Scd;
import dev.varve.model.value.Times;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToLongFunction;

/**
 * Gives a key's versions their surrogate keys. A version that is already stored must keep its own, even if a late file
 * has moved its start, since other tables hold it. Only a version that matches no stored row gets a new one.
 */
public final class SurrogateKeys {
    private final int[] scd2;
    private final boolean effectiveIsStart;
    private final Occasion occasion;
    private final ToLongFunction<String> next;

    /** Why keys are folded again. */
    public enum Occasion {
        NEW_OBSERVATIONS,
        NEW_MODEL
    }

    /** {@code next} gives a new surrogate key for a row of that business key. */
    public SurrogateKeys(RowLayout layout, Occasion occasion, ToLongFunction<String> next) {
        this.occasion = occasion;
        this.scd2 = layout.slots(Scd.SCD2);
        this.effectiveIsStart = layout.entity().effective() == null;
        this.next = next;
    }

    /** A surrogate key for each version. Both lists are in order of time. */
    public long[] assign(String key, List<Version> versions, List<TableRow> stored) {
        long[] keys = new long[versions.size()];
        for (int i = 0; i < keys.length; i++) {
            keys[i] = versions.get(i).adoptedKey();
        }
        if (!stored.isEmpty()) {
            for (TableRow row : matchByStart(versions, stored, keys)) {
                matchMoved(versions, row, keys);
            }
        }
        for (int i = 0; i < keys.length; i++) {
            keys[i] = keys[i] == 0 ? next.applyAsLong(key) : keys[i];
        }
        return keys;
    }

    /**
     * Matches each stored row with the version that has its start, whatever their values. Returns the unmatched rows.
     */
    private List<TableRow> matchByStart(List<Version> versions, List<TableRow> stored, long[] keys) {
        Map<Long, Integer> byStart = new HashMap<>();
        Set<Long> adopted = new HashSet<>();
        for (int i = 0; i < keys.length; i++) {
            if (keys[i] == 0) {
                byStart.put(versions.get(i).started(), i);
            } else {
                adopted.add(keys[i]);
            }
        }
        List<TableRow> left = new ArrayList<>();
        for (TableRow row : stored) {
            if (adopted.contains(row.surrogateKey())) {
                continue;
            }
            Integer same = byStart.remove(started(row, versions));
            if (same == null) {
                left.add(row);
            } else {
                keys[same] = row.surrogateKey();
            }
        }
        // A first row whose values are gone is matched last, since another row's values may now be the first version.
        if (!left.isEmpty()
                && left.get(0).from() == Times.BEGIN
                && indexOfOverlappingEqual(versions, left.get(0), keys) < 0) {
            left.add(left.remove(0));
        }
        return left;
    }

    /**
     * When a stored row's version started. A key's first row is valid from 1900, so its start is read from its
     * effective time, unless a property supplies that.
     */
    private long started(TableRow row, List<Version> versions) {
        if (row.from() != Times.BEGIN || versions.isEmpty()) {
            return row.from();
        }
        // A model change never alters the time at which a key was first observed.
        if (occasion == Occasion.NEW_MODEL || staysFirst(row, versions.get(0))) {
            return versions.get(0).started();
        }
        return effectiveIsStart ? row.effective() : row.from();
    }

    /**
     * Whether the first row goes on as the first version although a correction, or its undo, has moved that version's
     * start. A later part of it may have the old start then, and of a version that is split the earlier part keeps the key.
     */
    private boolean staysFirst(TableRow row, Version first) {
        boolean rowPrecededObservation = row.effective() == row.to() - 1 && first.started() > row.effective();
        return (first.precedesObservation() || rowPrecededObservation) && sameState(first, row);
    }

    /** A row whose start has moved goes to the earliest version with its values that overlaps it. */
    private void matchMoved(List<Version> versions, TableRow row, long[] keys) {
        int index = indexOfOverlappingEqual(versions, row, keys);
        if (index < 0 && row.from() == Times.BEGIN && keys.length > 0 && keys[0] == 0) {
            index = 0;
        }
        if (index >= 0) {
            keys[index] = row.surrogateKey();
        }
    }

    private int indexOfOverlappingEqual(List<Version> versions, TableRow row, long[] keys) {
        for (int i = 0; i < keys.length && versions.get(i).from() < row.to(); i++) {
            if (keys[i] == 0 && versions.get(i).to() > row.from() && sameState(versions.get(i), row)) {
                return i;
            }
        }
        return -1;
    }

    private boolean sameState(Version version, TableRow row) {
        for (int slot : scd2) {
            if (!Objects.equals(version.values()[slot], row.values()[slot])) {
                return false;
            }
        }
        return version.deleted() == row.deleted();
    }
}
