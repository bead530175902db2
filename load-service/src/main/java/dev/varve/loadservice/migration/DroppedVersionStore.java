package dev.varve.loadservice.migration;

import dev.varve.model.value.Times;
import dev.varve.platform.table.EntityTable;
import dev.varve.protocol.message.KeyChanges;
import java.util.List;
import org.jdbi.v3.core.Handle;

/**
 * When an entity stops keeping versions, its migration deletes all but each key's first row before any key is folded.
 * This lets the job account for those rows. Use it before the table is changed.
 */
public final class DroppedVersionStore {
    private static final String LATER_VERSION = "%s <> '%s'".formatted(EntityTable.FROM, Times.text(Times.BEGIN));

    private final Handle handle;
    private final EntityTable table;

    public DroppedVersionStore(Handle handle, EntityTable table) {
        this.handle = handle;
        this.table = table;
    }

    /** The first thousand. */
    public List<Long> surrogateKeys() {
        return handle.select(
                        "SELECT %s FROM %s WHERE %s ORDER BY 1 LIMIT ?"
                                .formatted(table.surrogateKey(), table.name(), LATER_VERSION),
                        KeyChanges.MOST_LISTED)
                .mapTo(Long.class)
                .list();
    }

    /**
     * Gives each row that stays the deleted flag and the start of its key's last version. The fold then sees whether
     * the key was alive, and counts the key as it puts that row right.
     */
    public void markRemainingRows() {
        handle.execute("""
                UPDATE %1$s SET %3$s = bg_deleted, %4$s = bg_start
                FROM (SELECT DISTINCT ON (%2$s) %3$s AS bg_deleted, %5$s AS bg_start,
                             first_value(%6$s) OVER (PARTITION BY %2$s ORDER BY %5$s) AS bg_first, %6$s AS bg_last
                      FROM %1$s WHERE %6$s <> -1 ORDER BY %2$s, %5$s DESC) versions
                WHERE %6$s = bg_first AND bg_first <> bg_last""".formatted(
                        table.name(),
                        EntityTable.columns(table.entity().keys()),
                        EntityTable.DELETED,
                        EntityTable.EFFECTIVE,
                        EntityTable.FROM,
                        table.surrogateKey()));
    }
}
