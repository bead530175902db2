package dev.varve.loadservice.table;

import dev.varve.fold.refold.RepairQueue;
import dev.varve.model.Entity;
import dev.varve.model.Relationship;
import dev.varve.model.Settings;
import dev.varve.platform.table.EntityTable;
import dev.varve.platform.table.KeyColumns;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;

/** A repair queue in a temporary table. A transaction uses one at a time, and each starts empty. */
public final class RepairQueueTable implements RepairQueue {
    private final Handle handle;
    private final Settings settings;
    private final int keysAtATime;

    /** The ids of the entities that have keys in the queue. */
    private final Set<Integer> entities = new HashSet<>();

    private boolean created;

    private record Queued(long number, String key) {}

    public RepairQueueTable(Handle handle, Settings settings, int keysAtATime) {
        this.handle = handle;
        this.settings = settings;
        this.keysAtATime = keysAtATime;
    }

    @Override
    public void add(Entity child, Entity parent, List<String> parentKeys) {
        EntityTable table = new EntityTable(child, settings);
        create();
        for (Relationship relationship : child.relationships()) {
            if (relationship.to().equals(parent.slug())) {
                KeyColumns via = new KeyColumns(table.schema().via(relationship));
                String sql = "INSERT INTO repair (entity, key) SELECT DISTINCT %d, %s FROM %s WHERE %s <> -1"
                        .formatted(
                                child.id(),
                                new KeyColumns(child.keys()).text(),
                                via.rowsOf(table, KeyColumns.unlessEmpty(table)),
                                table.surrogateKey());
                if (via.bind(handle.createUpdate(sql), parentKeys).execute() > 0) {
                    entities.add(child.id());
                }
            }
        }
    }

    @Override
    public boolean holds(Entity entity) {
        return entities.contains(entity.id());
    }

    @Override
    public void drain(Entity entity, Consumer<List<String>> refold) {
        long last = 0;
        while (holds(entity)) {
            List<Queued> next = handle.select(
                            "SELECT number, key FROM repair WHERE entity = ? AND number > ? ORDER BY number LIMIT ?",
                            entity.id(),
                            last,
                            keysAtATime)
                    .map((row, context) -> new Queued(row.getLong("number"), row.getString("key")))
                    .list();
            if (next.isEmpty()) {
                entities.remove(entity.id());
            } else {
                last = next.get(next.size() - 1).number();
                refold.accept(next.stream().map(Queued::key).distinct().toList());
            }
        }
    }

    /** An earlier queue of this transaction may have left rows behind, as in a search for refused rows. */
    private void create() {
        if (!created) {
            handle.execute("""
                    CREATE TEMP TABLE IF NOT EXISTS repair (
                        entity int, number bigint GENERATED ALWAYS AS IDENTITY, key text, PRIMARY KEY (entity, number))
                    ON COMMIT DELETE ROWS""");
            handle.execute("DELETE FROM repair");
            created = true;
        }
    }
}
