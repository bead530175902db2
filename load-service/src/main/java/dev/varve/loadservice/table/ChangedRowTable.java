package dev.varve.loadservice.table;

import dev.varve.platform.database.Databases;
import java.time.Duration;
import java.util.Collection;
import org.jdbi.v3.core.Handle;

/**
 * The table {@code cor.changed_row_list}, which tells mirrors and readers what rows each recent change has touched. A change has
 * either all its lists or none. Whoever needs a change without lists takes the whole table afresh.
 */
public final class ChangedRowTable {
    /** What a list counts for at least, so that many small changes can't fill the table either. */
    private static final int LEAST_COUNT = 100;

    private final Handle handle;

    public ChangedRowTable(Handle handle) {
        this.handle = handle;
    }

    /** Adds a list to the change that this transaction is making. Its number is taken later, with its load log. */
    void add(int entity, long[] surrogateKeys) {
        if (surrogateKeys.length > 0) {
            handle.execute("""
                    INSERT INTO cor.changed_row_list (entity, change_number, follows, count, surrogate_keys)
                    SELECT id, last_change + 1, last_change_id, ?, ? FROM cor.entity WHERE id = ?""", surrogateKeys.length, Databases.array(surrogateKeys), entity);
        }
    }

    /** Notes the business keys of rows that the change removes, which their surrogate keys no longer tell. */
    void addRemoved(int entity, Collection<String> keys) {
        if (!keys.isEmpty()) {
            handle.execute("""
                    INSERT INTO cor.removed_key (entity, change_number, key)
                    SELECT id, last_change + 1, unnest(?::text[]) FROM cor.entity WHERE id = ? ON CONFLICT DO NOTHING""", Databases.array(keys), entity);
        }
    }

    /** Drops the removed keys that staging no longer has. Readers hear of erased keys from the import worker. */
    public void dropErasedKeys(int entity) {
        handle.execute("""
                DELETE FROM cor.removed_key removed
                WHERE entity = %1$d AND NOT EXISTS (SELECT FROM stg.observations_%1$d WHERE key = removed.key)""".formatted(entity));
    }

    /** Keeps, of each entity, the latest changes that are within that age and have that many rows together. */
    public void prune(Duration age, long rows) {
        handle.execute("""
                DELETE FROM cor.changed_row_list list USING (
                    SELECT entity, max(change_number) AS last_pruned
                    FROM (SELECT entity, change_number, written_at,
                                 sum(greatest(count, ?)) OVER (PARTITION BY entity ORDER BY change_number DESC) AS rows_since
                          FROM cor.changed_row_list) lists
                    WHERE rows_since > ? OR written_at < now() - make_interval(secs => ?)
                    GROUP BY entity) old
                WHERE list.entity = old.entity AND list.change_number <= old.last_pruned""", LEAST_COUNT, rows, age.toSeconds());
        handle.execute("""
                DELETE FROM cor.removed_key removed WHERE NOT EXISTS (
                    SELECT FROM cor.changed_row_list WHERE (entity, change_number) = (removed.entity, removed.change_number))""");
    }
}
