/**
 * Runs what the model service asks of the import worker: jobs, which change an entity, and queries, which only look at a
 * source. The work itself lies in the features' packages.
 *
 * <p>A new kind of job implements {@link dev.varve.importworker.job.TaskHandler}, and a new kind of query implements
 * {@link dev.varve.importworker.job.QueryHandler}. To follow a job, start with {@code JobRunner}.
 */
package dev.varve.importworker.job;
