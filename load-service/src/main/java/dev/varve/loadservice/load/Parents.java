package dev.varve.loadservice.load;

import dev.varve.core.fold.Reference;
import dev.varve.loadservice.sql.EntityReader;
import java.util.Map;
import java.util.Set;

/** Looks up the versions of one relationship's parents, whose table must not change meanwhile. */
final class Parents {
    private final EntityReader table;

    /** Many rows tend to share few parents, so the last answer mostly holds the next. */
    private Map<String, Reference.Parent> last = Map.of();

    Parents(EntityReader table) {
        this.table = table;
    }

    /** At least those of the keys that have any versions. */
    Map<String, Reference.Parent> of(Set<String> keys) {
        if (!last.keySet().containsAll(keys)) {
            last = table.parents(keys);
        }
        return last;
    }
}
