package dev.varve.loadservice.table;

import static java.util.stream.Collectors.joining;

import dev.varve.fold.schema.Column;
import dev.varve.platform.database.CopyWriter;
import dev.varve.platform.database.Databases;
import dev.varve.platform.table.EntityTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;

/**
 * Counts a table's unresolved references: those that are -1 although their key is not null. Each counts for the job that
 * left it unresolved, until its parent arrives or its row is removed.
 */
public final class UnresolvedReferenceStore {
    private final Handle handle;
    private final EntityTable table;
    private final int entity;

    /** How many unresolved references a row had before it was written, and has now. */
    record Change(long surrogateKey, int before, int after) {}

    private record Counted(long surrogateKey, long job, long count) {}

    public UnresolvedReferenceStore(Handle handle, EntityTable table) {
        this.handle = handle;
        this.table = table;
        this.entity = table.entity().id();
    }

    void write(long job, List<Change> changes) {
        if (changes.isEmpty()) {
            return;
        }
        Map<Long, Long> growthByJob = new HashMap<>();
        Map<Long, Long> earlierJobs = new HashMap<>();
        handle.createQuery("""
                        DELETE FROM cor.unresolved_row WHERE entity = :entity AND surrogate_key = ANY(%s)
                        RETURNING surrogate_key, job, count""".formatted(Databases.unseen(":keys", "bigint")))
                .bind("entity", entity)
                .bind(
                        "keys",
                        Databases.array(
                                changes.stream().mapToLong(Change::surrogateKey).toArray()))
                .map((row, context) ->
                        new Counted(row.getLong("surrogate_key"), row.getLong("job"), row.getLong("count")))
                .forEach(earlier -> {
                    earlierJobs.put(earlier.surrogateKey(), earlier.job());
                    growthByJob.merge(earlier.job(), -earlier.count(), Long::sum);
                });
        CopyWriter.copy(handle, "cor.unresolved_row (entity, surrogate_key, job, count)", copy -> {
            for (Change change : changes) {
                if (change.after() > 0) {
                    long owner = change.after() > change.before()
                            ? job
                            : earlierJobs.getOrDefault(change.surrogateKey(), job);
                    copy.row()
                            .integer(entity)
                            .bigint(change.surrogateKey())
                            .bigint(owner)
                            .integer(change.after());
                    growthByJob.merge(owner, (long) change.after(), Long::sum);
                }
            }
        });
        growthByJob.forEach(this::addToCount);
    }

    /** Counts from the whole table, for when its relationships or its rows have changed otherwise than by a load. */
    public void recount(long job) {
        countAll(Long.toString(job));
    }

    /** For a table that an earlier release loaded without counting. The load logs tell which job wrote each row. */
    public void countForTheFirstTime() {
        countAll("""
                coalesce((SELECT job FROM cor.load_log
                          WHERE entity = '%s' AND unresolved > 0 AND NOT dry_run
                            AND ended_at >= written AND ended_at < written + interval '1 day'
                          ORDER BY ended_at LIMIT 1), 0)""".formatted(table.entity().slug()));
    }

    /** {@code job} is SQL for the job of a row that is new to the count, and may use the row's time {@code written}. */
    private void countAll(String job) {
        handle.execute("""
                WITH actual AS (
                    SELECT * FROM (SELECT %2$s AS surrogate_key, %3$s AS count, %4$s AT TIME ZONE 'UTC' AS written FROM %5$s) r
                    WHERE surrogate_key <> -1 AND count > 0),
                owner AS MATERIALIZED (SELECT written, %6$s AS job FROM actual GROUP BY written),
                resolved AS (
                    DELETE FROM cor.unresolved_row u
                    WHERE entity = %1$d AND NOT EXISTS (SELECT FROM actual WHERE surrogate_key = u.surrogate_key))
                INSERT INTO cor.unresolved_row AS u SELECT %1$d, surrogate_key, job, count FROM actual JOIN owner USING (written)
                ON CONFLICT (entity, surrogate_key) DO UPDATE SET count = excluded.count WHERE u.count <> excluded.count""".formatted(
                        entity,
                        table.surrogateKey(),
                        countInRow(),
                        table.entity().historized() ? Column.LOADED_AT : Column.UPDATED_AT,
                        table.name(),
                        job));
        handle.execute("DELETE FROM cor.unresolved_count WHERE entity = ?", entity);
        handle.execute("""
                INSERT INTO cor.unresolved_count
                SELECT job, entity, sum(count) FROM cor.unresolved_row WHERE entity = ? GROUP BY job, entity""", entity);
    }

    private void addToCount(long job, long growth) {
        long count = handle.select("""
                        INSERT INTO cor.unresolved_count AS c VALUES (?, ?, ?)
                        ON CONFLICT (job, entity) DO UPDATE SET count = c.count + excluded.count RETURNING count""", job, entity, growth).mapTo(long.class).one();
        if (count == 0) {
            handle.execute("DELETE FROM cor.unresolved_count WHERE job = ? AND entity = ?", job, entity);
        }
    }

    private String countInRow() {
        return table.entity().relationships().stream()
                .map(relationship -> " + (%s = -1 AND (%s) IS NOT NULL)::int"
                        .formatted(
                                EntityTable.column(relationship),
                                EntityTable.columns(table.schema().via(relationship))))
                .collect(joining("", "0", ""));
    }
}
