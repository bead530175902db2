package dev.varve.loadservice.sql;

import static java.util.stream.Collectors.joining;

import dev.varve.core.ddl.Table;
import dev.varve.core.model.Relationship;
import dev.varve.platform.sql.CopyWriter;
import dev.varve.platform.sql.Databases;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;

/**
 * Keeps count of a table's references that are -1 although their key is not null. Each counts for the job that set it
 * so, until its parent arrives or its row is removed.
 */
public final class UnresolvedReferences {
    private final Handle handle;
    private final Table table;
    private final int entity;

    /** How many unresolved references a row had before it was written, and has now. */
    public record Change(long surrogateKey, int before, int after) {}

    UnresolvedReferences(Handle handle, Table table) {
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
        handle.createUpdate("""
                        WITH actual AS (SELECT * FROM (SELECT %1$s AS surrogate_key, %2$s AS count FROM %3$s WHERE %1$s <> -1) r
                                        WHERE count > 0),
                             resolved AS (DELETE FROM cor.unresolved_row u WHERE entity = :entity
                                          AND NOT EXISTS (SELECT FROM actual WHERE surrogate_key = u.surrogate_key))
                        INSERT INTO cor.unresolved_row AS u SELECT :entity, surrogate_key, :job, count FROM actual
                        ON CONFLICT (entity, surrogate_key) DO UPDATE SET count = excluded.count WHERE u.count <> excluded.count""".formatted(table.surrogateKey(), countInRow(), table.name()))
                .bind("entity", entity)
                .bind("job", job)
                .execute();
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
        return "0"
                + table.entity().relationships().stream()
                        .map(this::plusOneIfUnresolved)
                        .collect(joining());
    }

    private String plusOneIfUnresolved(Relationship relationship) {
        return " + (%s = -1 AND (%s) IS NOT NULL)::int"
                .formatted(Table.column(relationship), Table.columns(table.via(relationship)));
    }
}
