package dev.varve.importworker.sql;

import jakarta.inject.Singleton;

/** What the model service's views say about the model and the queue. */
@Singleton
public class ModelViews {
    private final StagingDatabase database;

    ModelViews(StagingDatabase database) {
        this.database = database;
    }

    public enum Wish {
        RUN,
        CANCEL,
        NOTHING
    }

    public int currentVersion() {
        return database.jdbi()
                .withHandle(handle -> handle.createQuery("SELECT version FROM model.current_version")
                        .mapTo(int.class)
                        .one());
    }

    /** What is wanted of a job: nothing once it has ended or has staged its batch. */
    public Wish wish(long job) {
        return database.jdbi()
                .withHandle(handle -> handle.createQuery("""
                        SELECT cancel_requested FROM model.open_jobs
                        WHERE id = :job AND NOT EXISTS (SELECT FROM stg.batch WHERE job = :job)""")
                        .bind("job", job)
                        .mapTo(boolean.class)
                        .findOne()
                        .map(cancel -> cancel ? Wish.CANCEL : Wish.RUN)
                        .orElse(Wish.NOTHING));
    }
}
