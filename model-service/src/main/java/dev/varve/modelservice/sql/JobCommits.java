package dev.varve.modelservice.sql;

import dev.varve.platform.sql.JobEnd;
import jakarta.inject.Singleton;

/** What the other services have committed for a job, which the queue hears of only later. */
@Singleton
public class JobCommits {
    private final ModelDatabase database;

    JobCommits(ModelDatabase database) {
        this.database = database;
    }

    /** Keeps the job from committing until the running transaction ends. False if it has committed, or is doing so. */
    public boolean prevent(long job) {
        return database.jdbi().withHandle(transaction -> JobEnd.holdBack(transaction, job))
                && !lists("cor.ended_jobs", job)
                && !lists("stg.irreversible_jobs", job);
    }

    private boolean lists(String view, long job) {
        return database.exists(view)
                && database.one("SELECT EXISTS (SELECT FROM " + view + " WHERE job = ?)", boolean.class, job);
    }
}
