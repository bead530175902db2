package dev.varve.modelservice.search;

import dev.varve.model.Entity;
import dev.varve.platform.table.EntityTable;
import org.jspecify.annotations.Nullable;

/**
 * The table that a query looks at: today's, or the one of the query's {@code knownAt}.
 *
 * @param table as it was defined at that time
 * @param past null for today's table
 */
public record SearchedTable(
        EntityTable table, RowQuery query, @Nullable Past past) {
    /**
     * What the table showed at an earlier time.
     *
     * @param clock the time at which the table is looked at, in microseconds
     * @param batch the last one that it showed then
     * @param warning what a reader must know beside the rows, if anything
     */
    public record Past(long clock, long batch, @Nullable String warning) {}

    public Entity entity() {
        return table.entity();
    }

    public @Nullable String warning() {
        return past == null ? null : past.warning();
    }
}
