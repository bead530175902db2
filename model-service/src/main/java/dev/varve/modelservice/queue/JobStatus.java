package dev.varve.modelservice.queue;

import dev.varve.model.value.ValueText;
import dev.varve.protocol.message.JobState;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * Where a job stands, as stored. {@link ShownJob} may show users another state.
 *
 * @param detail the step that runs, what the job waits for, or what it did
 * @param progress how much of the step is done, from 0 to 1
 * @param error why it failed. An open job has one only if a {@code forget} has replaced an error that was still on its
 *     way and quoted the key; the job then fails with the replacement.
 */
public record JobStatus(
        JobState state,
        @Nullable String detail,
        @Nullable Double progress,
        @Nullable String error,
        @Nullable Instant endedAt) {

    static final JobStatus QUEUED = new JobStatus(JobState.QUEUED, null, null, null, null);

    JobStatus openAs(JobState newState, @Nullable String newDetail, @Nullable Double newProgress) {
        return new JobStatus(newState, newDetail, newProgress, error, null);
    }

    /** The status if the job ends now. The reason is the error of a failed job, and the detail of any other. */
    JobStatus endedAs(JobState outcome, String reason) {
        String text = reason.isEmpty() ? null : ValueText.storable(reason);
        Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        return outcome == JobState.FAILED
                ? new JobStatus(outcome, null, null, error == null ? text : error, now)
                : new JobStatus(outcome, text, null, null, now);
    }
}
