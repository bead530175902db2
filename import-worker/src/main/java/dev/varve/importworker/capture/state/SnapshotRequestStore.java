package dev.varve.importworker.capture.state;

import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.mapper.reflect.ConstructorMapper;

/**
 * The snapshots that resync jobs have asked for. A job adds its requests, and the source's owner notes in them when and
 * where it has read each table.
 */
public record SnapshotRequestStore(Handle handle) {
    /**
     * A request that has been met.
     *
     * @param instants the time of each snapshot that was begun for it, in microseconds. All but the last were interrupted.
     * @param startOffset with {@code endOffset}, which is excluded, the part of the table's topic that has their events
     */
    public record Met(String source, String tableName, List<Long> instants, long startOffset, long endOffset) {}

    /** Asks for the tables at once, so that one snapshot has them all. A job that runs again keeps what it has got. */
    public void add(long job, String source, Collection<String> tables) {
        handle.createUpdate("""
                        INSERT INTO stg.snapshot_request (job, source, table_name) SELECT :job, :source, unnest(:tables)
                        ON CONFLICT DO NOTHING""")
                .bind("job", job)
                .bind("source", source)
                .bindArray("tables", String.class, tables)
                .execute();
    }

    /** The source's tables that an open job waits for. */
    public Set<String> awaitedTables(String source) {
        return handle.select("""
                        SELECT table_name FROM stg.snapshot_request
                        WHERE source = ? AND end_offset IS NULL AND job IN (SELECT id FROM model.open_jobs)""", source).mapTo(String.class).set();
    }

    public void noteBegun(String source, String table, long instant, long offset) {
        handle.execute("""
                UPDATE stg.snapshot_request SET instants = instants || ?, start_offset = coalesce(start_offset, ?)
                WHERE source = ? AND table_name = ? AND end_offset IS NULL""", instant, offset, source, table);
    }

    /** Meets the requests that were there when the snapshot of that instant began. */
    public void noteFinished(String source, String table, long instant, long offset) {
        handle.execute("""
                UPDATE stg.snapshot_request SET end_offset = ?
                WHERE source = ? AND table_name = ? AND ? = ANY(instants)""", offset, source, table, instant);
    }

    public List<Met> met(long job) {
        return handle.select("SELECT * FROM stg.snapshot_request WHERE job = ? AND end_offset IS NOT NULL", job)
                .map(ConstructorMapper.of(Met.class))
                .list();
    }

    /** Removes the job's requests, and those that failed and cancelled jobs have left. */
    public void remove(long job) {
        handle.execute(
                "DELETE FROM stg.snapshot_request WHERE job = ? OR job NOT IN (SELECT id FROM model.open_jobs)", job);
    }
}
