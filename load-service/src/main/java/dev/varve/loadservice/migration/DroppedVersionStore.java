package dev.varve.loadservice.migration;

import dev.varve.fold.schema.Column;
import dev.varve.model.findings.KeyChanges;
import dev.varve.model.value.Times;
import dev.varve.platform.table.EntityTable;
import java.util.List;
import org.jdbi.v3.core.Handle;

/**
 * When an entity stops keeping versions, its migration deletes all but each key's first row before any key is refolded.
 * This lets the job account for those rows all the same.
 */
final class DroppedVersionStore {
    private static final String LATER_VERSION = "%s <> '%s'".formatted(Column.VALID_FROM, Times.text(Times.BEGIN));

    private final Handle handle;
    private final EntityTable table;

    /** The rows that will be deleted. */
    record Dropped(long count, List<Long> firstSurrogateKeys) {}

    /** Takes the table as it is before the migration. */
    DroppedVersionStore(Handle handle, EntityTable table) {
        this.handle = handle;
        this.table = table;
    }

    /** Call it before the table is altered. */
    Dropped prepare() {
        String later = "FROM %s WHERE %s".formatted(table.name(), LATER_VERSION);
        long count = handle.select("SELECT count(*) " + later).mapTo(long.class).one();
        if (count == 0) {
            return new Dropped(0, List.of());
        }
        List<Long> first = handle.select(
                        "SELECT %s %s ORDER BY 1 LIMIT ?".formatted(table.surrogateKey(), later),
                        KeyChanges.MOST_LISTED)
                .mapTo(long.class)
                .list();
        markRemainingRows();
        return new Dropped(count, first);
    }

    /**
     * Gives each row that stays the deleted flag and the start of its key's last version. The refold then sees whether
     * the key was alive, finds the row wrong, and so counts the key as it puts the row right.
     */
    private void markRemainingRows() {
        handle.execute("""
                UPDATE %1$s SET %3$s = bg_deleted, %4$s = bg_start
                FROM (SELECT DISTINCT ON (%2$s) %3$s AS bg_deleted, %5$s AS bg_start,
                             first_value(%6$s) OVER (PARTITION BY %2$s ORDER BY %5$s) AS bg_first, %6$s AS bg_last
                      FROM %1$s WHERE %6$s <> -1 ORDER BY %2$s, %5$s DESC) versions
                WHERE %6$s = bg_first AND bg_first <> bg_last""".formatted(
                        table.name(),
                        EntityTable.columns(table.entity().keys()),
                        Column.DELETED,
                        Column.EFFECTIVE,
                        Column.VALID_FROM,
                        table.surrogateKey()));
    }
}
