package dev.varve.modelservice.queue;

import dev.varve.model.value.ValueText;
import dev.varve.protocol.api.Job;
import dev.varve.protocol.message.JobReport;
import dev.varve.protocol.message.JobState;
import dev.varve.protocol.message.LoadLog;
import java.util.List;

/**
 * A row of {@code model.job}, and the rules by which it changes. Each change returns a new value, which {@link
 * JobTable#update} stores. Reports and load logs may arrive twice or out of order, so one that is no news changes
 * nothing.
 */
public record StoredJob(JobDefinition definition, JobStatus status, JobCounts counts, JobFindings findings) {
    public static StoredJob queued(JobDefinition definition, List<String> warnings) {
        return new StoredJob(
                definition,
                JobStatus.QUEUED,
                JobCounts.zero(definition.kind()),
                JobFindings.NONE.plusWarnings(warnings));
    }

    public long id() {
        return definition.id();
    }

    public Job.Kind kind() {
        return definition.kind();
    }

    public boolean isStream() {
        return kind() == Job.Kind.STREAM;
    }

    /** Whether the job has erased a key. */
    boolean hasErased() {
        return kind() == Job.Kind.FORGET && status.state() == JobState.SUCCEEDED && !definition.dryRun();
    }

    /** Whether what users see of the job depends on how far the mirrors have come. */
    boolean dependsOnMirrors() {
        return hasErased() || (kind() == Job.Kind.MIRROR && !ended());
    }

    public boolean ended() {
        return status.state().ended();
    }

    /** The job after a report. No report ends a stream: one that says it failed leaves it waiting. */
    public StoredJob after(JobReport report) {
        if (ended()) {
            return this;
        }
        Long read = report.read();
        JobCounts newCounts = read == null || isStream() ? counts : counts.withRead(read);
        if (report.state().ended() && !isStream()) {
            if ((kind() == Job.Kind.APPLY && report.state() == JobState.SUCCEEDED)
                    || (kind() == Job.Kind.RESYNC && report.keys() != null)) {
                newCounts = newCounts.plus(report.keys());
            }
            return new StoredJob(definition, status.endedAs(report.state(), report.detail()), newCounts, findings);
        }
        JobState state = report.state().ended() ? JobState.WAITING : report.state();
        JobStatus newStatus = status.openAs(state, ValueText.storable(report.detail()), report.progress());
        return new StoredJob(definition, newStatus, newCounts, findings);
    }

    /**
     * The job after a load. A stream and a resync add up their loads. Any other job that stages a batch succeeds with its
     * load.
     */
    public StoredJob after(LoadLog log) {
        if (kind() == Job.Kind.RESYNC) {
            return log.batch() <= counts.lastBatch()
                    ? this
                    : new StoredJob(definition, status, counts.plus(log).withAllKeysAsChanged(), findings);
        }
        if (isStream() ? log.batch() <= counts.lastBatch() : (ended() || kind().migrates())) {
            return this;
        }
        JobFindings newFindings = findings.plus(log, definition.dryRun());
        if (isStream()) {
            JobStatus newStatus = ended() ? status : status.openAs(JobState.RUNNING, null, status.progress());
            return new StoredJob(definition, newStatus, counts.plus(log), newFindings);
        }
        // The log's count of rows read replaces the one from the reports.
        return new StoredJob(
                definition,
                status.endedAs(JobState.SUCCEEDED, ""),
                counts.withRead(0).plus(log),
                newFindings.endedBy(log));
    }

    public StoredJob endedAs(JobState outcome, String reason) {
        return new StoredJob(definition, status.endedAs(outcome, reason), counts, findings);
    }

    public StoredJob undoneBy(long undo) {
        JobStatus undone = new JobStatus(JobState.UNDONE, "undone by job " + undo, null, null, status.endedAt());
        return new StoredJob(definition, undone, counts, findings.undone());
    }
}
