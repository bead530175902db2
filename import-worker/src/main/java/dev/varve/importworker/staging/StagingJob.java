package dev.varve.importworker.staging;

import dev.varve.model.Entity;

/** What staging needs to know of the job that adds a batch. */
public interface StagingJob {
    long id();

    Entity entity();

    boolean dryRun();
}
