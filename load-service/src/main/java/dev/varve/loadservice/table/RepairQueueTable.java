package dev.varve.loadservice.table;

import dev.varve.model.Entity;
import dev.varve.model.Relationship;
import dev.varve.platform.table.EntityTable;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;

/** The keys that a transaction has yet to fold because their parents changed. They may be too many for memory. */
public final class RepairQueueTable {
    private final Handle handle;
    private final Set<Integer> entities = new HashSet<>();
    private boolean created;

    public RepairQueueTable(Handle handle) {
        this.handle = handle;
    }

    /** Adds the child's keys that have a row which names one of the parent's keys. */
    public void add(EntityTable child, Entity parent, List<String> parentKeys) {
        for (Relationship relationship : child.entity().relationships()) {
            if (parentKeys.isEmpty() || !relationship.to().equals(parent.slug())) {
                continue;
            }
            create();
            KeyColumns via = new KeyColumns(child.via(relationship));
            String sql = "INSERT INTO repair (entity, key) SELECT DISTINCT %d, %s FROM %s WHERE %s <> -1"
                    .formatted(
                            child.entity().id(),
                            new KeyColumns(child.entity().keys()).text(),
                            via.rowsOf(child, KeyColumns.unlessEmpty(child)),
                            child.surrogateKey());
            if (via.bind(handle.createUpdate(sql), parentKeys).execute() > 0) {
                entities.add(child.entity().id());
            }
        }
    }

    public boolean holds(Entity entity) {
        return entities.contains(entity.id());
    }

    /** Hands out the entity's keys some at a time, including those that are added meanwhile. */
    public void drain(Entity entity, Consumer<Collection<String>> chunks) {
        long last = 0;
        while (holds(entity)) {
            List<Map.Entry<Long, String>> next = handle.select(
                            "SELECT number, key FROM repair WHERE entity = ? AND number > ? ORDER BY number LIMIT ?",
                            entity.id(),
                            last,
                            KeyListStore.KEYS_AT_A_TIME)
                    .map((row, context) -> Map.entry(row.getLong(1), row.getString(2)))
                    .list();
            if (next.isEmpty()) {
                entities.remove(entity.id());
            } else {
                last = next.get(next.size() - 1).getKey();
                chunks.accept(next.stream().map(Map.Entry::getValue).distinct().toList());
            }
        }
    }

    /** Starts afresh, whether or not what was added has been rolled back. */
    public void clear() {
        entities.clear();
        if (created) {
            created = false;
            create();
            handle.execute("DELETE FROM repair");
        }
    }

    private void create() {
        if (!created) {
            handle.execute("""
                    CREATE TEMP TABLE IF NOT EXISTS repair (
                        entity int, number bigint GENERATED ALWAYS AS IDENTITY, key text, PRIMARY KEY (entity, number))
                    ON COMMIT DELETE ROWS""");
            created = true;
        }
    }
}
