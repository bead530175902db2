package dev.varve.loadservice.load;

import dev.varve.fold.Reference;
import dev.varve.loadservice.sql.EntityReader;
import dev.varve.platform.work.MemoryBudget;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Looks up the versions of one relationship's parents, whose table must not change meanwhile. */
final class Parents {
    private final EntityReader table;
    private final Set<String> asked = new HashSet<>();
    private final Map<String, Reference.Parent> found = new HashMap<>();

    Parents(EntityReader table) {
        this.table = table;
    }

    /** At least those of the keys that have any versions. Each key is looked up once. */
    Map<String, Reference.Parent> of(Set<String> keys, MemoryBudget budget) {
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
