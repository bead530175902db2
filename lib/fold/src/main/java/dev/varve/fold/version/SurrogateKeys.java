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
import java.util.function.LongSupplier;

/** Decides which of a key's stored rows each of its versions still is, since other tables hold their keys. */
public final class SurrogateKeys {
    private final int[] scd2;
    private final boolean effectiveIsStart;
    private final Occasion occasion;
    private final LongSupplier next;

    /** Why keys are folded again. */
    public enum Occasion {
        NEW_OBSERVATIONS,
        NEW_MODEL
    }

    public SurrogateKeys(RowLayout layout, Occasion occasion, LongSupplier next) {
        this.occasion = occasion;
        this.scd2 = layout.slots(Scd.SCD2);
        this.effectiveIsStart = layout.entity().effective() == null;
        this.next = next;
    }

    /** A surrogate key for each version. Both lists are in order of time. */
    public long[] assign(List<Version> versions, List<TableRow> stored) {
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
            keys[i] = keys[i] == 0 ? next.getAsLong() : keys[i];
        }
        return keys;
    }

    /** A version that starts when it did keeps its key, whatever it holds now. Returns the rows that are left. */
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
        // A first row claims the first version only after the others, which may have moved there.
        if (!left.isEmpty() && left.get(0).from() == Times.BEGIN && like(versions, left.get(0), keys) < 0) {
            left.add(left.remove(0));
        }
        return left;
    }

    /** A first row is valid from the beginning, and says when it started only if no property is its effective time. */
    private long started(TableRow row, List<Version> versions) {
        if (row.from() != Times.BEGIN || versions.isEmpty()) {
            return row.from();
        }
        // No model changes when a key was first observed.
        if (occasion == Occasion.NEW_MODEL) {
            return versions.get(0).started();
        }
        return effectiveIsStart ? row.effective() : row.from();
    }

    /** A row whose start has moved goes to the earliest version with its values that overlaps it. */
    private void matchMoved(List<Version> versions, TableRow row, long[] keys) {
        int index = like(versions, row, keys);
        if (index < 0 && row.from() == Times.BEGIN && keys.length > 0 && keys[0] == 0) {
            index = 0;
        }
        if (index >= 0) {
            keys[index] = row.surrogateKey();
        }
    }

    private int like(List<Version> versions, TableRow row, long[] keys) {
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
