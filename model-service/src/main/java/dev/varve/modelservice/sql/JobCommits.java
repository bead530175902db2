package dev.varve.modelservice.sql;

import dev.varve.core.api.Job;
import dev.varve.platform.sql.JobEnd;
import jakarta.inject.Singleton;
import java.util.Set;

/** What the other services have committed for a job, which the queue hears of only later. */
@Singleton
public class JobCommits {
    /** These erase or replace what staging held, so they are final once they are staged. */
    private static final Set<Job.Kind> REWRITE_STAGING = Set.of(Job.Kind.FORGET, Job.Kind.RETRY, Job.Kind.REPROCESS);

    private final ModelDatabase database;

    JobCommits(ModelDatabase database) {
        this.database = database;
    }

    /** Keeps the job from committing until the running transaction ends. False if it has committed, or is doing so. */
    public boolean prevent(Job job) {
        boolean finalOnceStaged = REWRITE_STAGING.contains(job.kind()) && !job.dryRun();
        return database.jdbi().withHandle(transaction -> JobEnd.holdBack(transaction, job.id()))
                && !has("cor.ended_jobs", "job = ?", job.id())
                && !has("stg.finished_jobs", "job = ? AND (? OR NOT staged)", job.id(), finalOnceStaged);
    }

    private boolean has(String view, String condition, Object... arguments) {
        return database.exists(view)
                && database.one(
                        "SELECT EXISTS (SELECT FROM " + view + " WHERE " + condition + ")", boolean.class, arguments);
    }
}
