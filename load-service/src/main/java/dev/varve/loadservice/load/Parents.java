package dev.varve.loadservice.load;

import dev.varve.fold.memory.MemoryBudget;
import dev.varve.fold.version.ParentReference;
import dev.varve.loadservice.table.RowReadStore;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Looks up the versions of one relationship's parents, whose table must not change meanwhile. */
final class Parents {
    private final RowReadStore table;
    private final Set<String> asked = new HashSet<>();
    private final Map<String, ParentReference.Parent> found = new HashMap<>();

    Parents(RowReadStore table) {
        this.table = table;
    }

    /** At least those of the keys that have any versions. Each key is looked up once. */
    Map<String, ParentReference.Parent> of(Set<String> keys, MemoryBudget budget) {
        List<String> unknown = keys.stream().filter(asked::add).toList();
        if (!unknown.isEmpty()) {
            found.putAll(table.parents(unknown, budget));
        }
        return found;
    }

    /** Frees the memory. */
    void clear() {
        asked.clear();
        found.clear();
    }
}
