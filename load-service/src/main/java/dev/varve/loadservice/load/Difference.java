package dev.varve.loadservice.load;

import dev.varve.fold.version.TableRow;
import dev.varve.loadservice.table.EncodedChanges;
import dev.varve.loadservice.table.UnresolvedReferenceStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What must be written to turn some keys' stored rows into their folded ones. */
final class Difference {
    private final boolean storesEnd;
    private final Findings findings;
    private final EncodedChanges changes;
    private final List<String> movedKeys = new ArrayList<>();
    private final List<UnresolvedReferenceStore.Change> unresolved = new ArrayList<>();

    Difference(boolean storesEnd, Findings findings, EncodedChanges changes) {
        this.changes = changes;
        this.storesEnd = storesEnd;
        this.findings = findings;
    }

    /** Both lists end with the key's last version, if it has any. */
    void add(String key, List<TableRow> stored, List<TableRow> folded) {
        long writtenBefore = findings.written();
        // Nearly always, the stored rows are the first of the folded ones.
        int same = 0;
        while (same < Math.min(stored.size(), folded.size())
                && stored.get(same).surrogateKey() == folded.get(same).surrogateKey()) {
            same++;
        }
        Map<Long, TableRow> left = new HashMap<>();
        stored.listIterator(same).forEachRemaining(row -> left.put(row.surrogateKey(), row));
        boolean moved = false;
        for (int i = 0; i < folded.size(); i++) {
            TableRow row = folded.get(i);
            TableRow old = i < same ? stored.get(i) : left.remove(row.surrogateKey());
            moved |= addRow(key, old, row);
        }
        for (TableRow old : stored) {
            if (left.containsKey(old.surrogateKey())) {
                removeRow(key, old);
            }
        }
        endKey(key, last(stored), last(folded), moved || !left.isEmpty(), writtenBefore);
    }

    /** Takes a folded row and the stored one with its surrogate key. Returns whether it is new or has a new start. */
    boolean addRow(String key, @Nullable TableRow old, TableRow row) {
        if (old == null) {
            changes.insert(row);
            findings.inserted(key, row);
            noteUnresolved(row, 0, findings.unresolvedIn(row));
        } else if (!old.sameBesidesEnd(row)) {
            changes.rewrite(old, row);
            noteUnresolved(row, findings.unresolvedIn(old), findings.unresolvedIn(row));
            findings.updated(key, old, row);
        } else if (storesEnd && old.to() != row.to()) {
            changes.end(old, row.to());
            findings.updated(key, old, row);
        }
        return old == null || old.from() != row.from();
    }

    void removeRow(String key, TableRow old) {
        changes.remove(old);
        findings.removed(key, old);
        noteUnresolved(old, findings.unresolvedIn(old), 0);
    }

    /**
     * Call it once after all rows of a key, which may lie in several differences.
     *
     * @param moved whether the key gained, lost or moved a version
     * @param writtenBefore the count of the findings' written rows before the key's first
     */
    void endKey(
            String key,
            @Nullable TableRow lastStored,
            @Nullable TableRow lastFolded,
            boolean moved,
            long writtenBefore) {
        if (findings.written() > writtenBefore) {
            findings.keyWritten(alive(lastStored), alive(lastFolded));
        }
        if (moved) {
            movedKeys.add(key);
        }
        if (lastStored != null && lastFolded != null) {
            findings.compare(lastStored, lastFolded);
        }
    }

    EncodedChanges changes() {
        return changes;
    }

    /** The keys that gained, lost or moved a version, so that rows which refer to them may be wrong now. */
    List<String> movedKeys() {
        return movedKeys;
    }

    List<UnresolvedReferenceStore.Change> unresolved() {
        return unresolved;
    }

    private void noteUnresolved(TableRow row, int before, int after) {
        if (before != after) {
            unresolved.add(new UnresolvedReferenceStore.Change(row.surrogateKey(), before, after));
        }
    }

    private static @Nullable TableRow last(List<TableRow> rows) {
        return rows.isEmpty() ? null : rows.get(rows.size() - 1);
    }

    private static boolean alive(@Nullable TableRow last) {
        return last != null && !last.deleted();
    }
}
