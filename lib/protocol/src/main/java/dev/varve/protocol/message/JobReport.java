package dev.varve.protocol.message;

import dev.varve.model.findings.KeyChanges;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How a job is getting on. Reports may repeat, and may arrive after the job's load log.
 *
 * @param detail the step that runs, what the job waits for, why it failed, or what it did
 * @param progress how much of the step is done, from 0 to 1
 * @param read source rows so far
 * @param keys of a migration that succeeded, what it did to the keys of all entities; of a resync, the keys that its
 *     snapshots have changed
 */
public record JobReport(
        long job,
        JobState state,
        String detail,
        @Nullable Double progress,
        @Nullable Long read,
        @Nullable KeyChanges keys)
        implements Message {

    public JobReport {
        Objects.requireNonNull(state);
        Objects.requireNonNull(detail);
    }

    public JobReport(long job, JobState state, String detail, @Nullable Double progress, @Nullable Long read) {
        this(job, state, detail, progress, read, null);
    }

    public static JobReport of(long job, JobState state, String detail) {
        return new JobReport(job, state, detail, null, null);
    }

    /** Progress is sent without the outbox, so it must quote no values and no file's name. */
    @Override
    public boolean needsNoOutbox() {
        return !state.ended();
    }

    @Override
    public Topic topic() {
        return Topic.JOB_REPORTS;
    }

    @Override
    public String key() {
        return Long.toString(job);
    }
}
