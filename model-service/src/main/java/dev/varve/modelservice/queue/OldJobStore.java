package dev.varve.modelservice.queue;

import dev.varve.modelservice.database.ModelDatabase;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;

/** Removes the ended jobs that no entity's history rests on. */
@Singleton
public class OldJobStore {
    private static final int AT_A_TIME = 5000;

    private final ModelDatabase database;

    OldJobStore(ModelDatabase database) {
        this.database = database;
    }

    /**
     * A job that changed one of those entities stays, without its steps: undo, a version's origin and the warning of a
     * repeated file all read it, and it is the record of a correction, or of a resume past lost events.
     * Returns whether more may be left.
     */
    public boolean pruneSome(Duration age, List<Integer> entities) {
        return database.jdbi()
                .withHandle(handle -> handle.createQuery("""
                                        WITH old AS (
                                            SELECT id, coalesce(entity_id = ANY(:entities), false) AND NOT dry_run
                                                       AND state IN ('SUCCEEDED', 'UNDONE')
                                                       AND kind NOT IN ('STREAM', 'PAUSE') AS stays
                                            FROM model.job j
                                            WHERE ended_at < now() - make_interval(secs => :seconds)
                                              AND NOT EXISTS (SELECT FROM model.upload WHERE job = j.id)),
                                        jobs AS (
                                            DELETE FROM model.job WHERE id IN (SELECT id FROM old WHERE NOT stays LIMIT :most)
                                            RETURNING id),
                                        steps AS (DELETE FROM model.job_step WHERE job IN (SELECT id FROM old WHERE stays))
                                        SELECT count(*) = :most FROM jobs""")
                        .bindArray("entities", Integer.class, entities)
                        .bind("seconds", age.toSeconds())
                        .bind("most", AT_A_TIME)
                        .mapTo(boolean.class)
                        .one());
    }
}
