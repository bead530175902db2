package dev.varve.loadservice.table;

import dev.varve.platform.table.EntityTable;
import java.util.List;
import java.util.Set;
import org.jdbi.v3.core.Handle;

/**
 * The indexes of an entity's table beside its primary key. A table lacks them until its first load: building an index
 * over many rows is far cheaper than keeping it up, and dropping one for that purpose would shut readers out.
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
            handle.execute("SET CONSTRAINTS ALL IMMEDIATE");
            handle.execute("SET CONSTRAINTS ALL DEFERRED");
            missing.forEach(index -> handle.execute(index.create()));
        }
    }
}
