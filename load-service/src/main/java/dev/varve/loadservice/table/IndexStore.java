package dev.varve.loadservice.table;

import dev.varve.platform.table.EntityTable;
import java.util.List;
import java.util.Set;
import org.jdbi.v3.core.Handle;

/**
 * Builds the indexes of an entity's table beside its primary key. A table is created without them, so that a large first
 * load can build them afterwards, which is far cheaper. Dropping them for that purpose would lock readers out.
 */
public final class IndexStore {
    private final Handle handle;
    private final List<EntityTable.Index> missing;

    public IndexStore(Handle handle, EntityTable table) {
        this.handle = handle;
        Set<String> present = handle.select(
                        "SELECT relname FROM pg_index JOIN pg_class c ON c.oid = indexrelid WHERE indrelid = ?::regclass",
                        table.name())
                .mapTo(String.class)
                .set();
        this.missing = table.indexes().stream()
                .filter(index -> !present.contains(index.name()))
                .toList();
    }

    public boolean complete() {
        return missing.isEmpty();
    }

    public void buildMissing() {
        if (!complete()) {
            // An index can't be built while checks of foreign keys are pending.
            new SchemaStore(handle).checkDeferredConstraints();
            missing.forEach(index -> handle.execute(index.create()));
        }
    }
}
