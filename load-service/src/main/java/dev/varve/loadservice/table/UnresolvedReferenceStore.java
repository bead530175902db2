package dev.varve.loadservice.table;

import static java.util.stream.Collectors.joining;

import dev.varve.loadservice.transaction.LoadTransaction;
import dev.varve.platform.database.CopyWriter;
import dev.varve.platform.database.Databases;
import dev.varve.platform.table.EntityTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/**
 * Keeps count of a table's references that are -1 although their key is not null. Each counts for the job that set it
 * so, until its parent arrives or its row is removed.
 */
public final class UnresolvedReferenceStore {
    private final Handle handle;
    private final EntityTable table;
    private final int entity;

    /** How many unresolved references a row had before it was written, and has now. */
    public record Change(long surrogateKey, int before, int after) {}

    public UnresolvedReferenceStore(Handle handle, EntityTable table) {
        this.handle = handle;
        this.table = table;
        this.entity = table.entity().id();
    }

    public void write(long job, List<Change> changes) {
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
                .map((row, context) -> new long[] {row.getLong(1), row.getLong(2), row.getLong(3)})
                .forEach(row -> {
                    earlierJobs.put(row[0], row[1]);
                    growthByJob.merge(row[1], -row[2], Long::sum);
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

    /** Reads the whole table, for when its relationships or its rows have changed otherwise than by a load. */
    public void recount(long job) {
        recount(table, Long.toString(job)).forEach(handle::execute);
    }

    /** For a table that was loaded without being counted. A row counts for the load that wrote it, by its log. */
    public static List<String> firstCount(EntityTable table) {
        String job = """
                coalesce((SELECT job FROM cor.load_log
                          WHERE entity = '%s' AND unresolved > 0 AND NOT dry_run
                            AND ended_at >= written AND ended_at < written + interval '1 day'
                          ORDER BY ended_at LIMIT 1), 0)""".formatted(table.entity().slug());
        return table.entity().relationships().isEmpty()
                ? List.of()
                : Stream.concat(
                                Stream.of(LoadTransaction.lockStatement(
                                        table.entity().id(), true)),
                                recount(table, job).stream())
                        .toList();
    }

    /** {@code job} is SQL for the job of a row that is new to the count, and may use the row's time {@code written}. */
    private static List<String> recount(EntityTable table, String job) {
        int entity = table.entity().id();
        return List.of(
                """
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
                                countInRow(table),
                                table.entity().historized() ? EntityTable.LOADED : EntityTable.UPDATED,
                                table.name(),
                                job),
                "DELETE FROM cor.unresolved_count WHERE entity = " + entity,
                """
                INSERT INTO cor.unresolved_count
                SELECT job, entity, sum(count) FROM cor.unresolved_row WHERE entity = %d GROUP BY job, entity""".formatted(entity));
    }

    private void addToCount(long job, long growth) {
        long count = handle.select("""
                        INSERT INTO cor.unresolved_count AS c VALUES (?, ?, ?)
                        ON CONFLICT (job, entity) DO UPDATE SET count = c.count + excluded.count RETURNING count""", job, entity, growth).mapTo(long.class).one();
        if (count == 0) {
            handle.execute("DELETE FROM cor.unresolved_count WHERE job = ? AND entity = ?", job, entity);
        }
    }

    private static String countInRow(EntityTable table) {
        return table.entity().relationships().stream()
                .map(relationship -> " + (%s = -1 AND (%s) IS NOT NULL)::int"
                        .formatted(EntityTable.column(relationship), EntityTable.columns(table.via(relationship))))
                .collect(joining("", "0", ""));
    }
}
