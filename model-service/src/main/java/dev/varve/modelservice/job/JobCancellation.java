package dev.varve.modelservice.job;

import dev.varve.model.Keywords;
import dev.varve.model.error.Refusal;
import dev.varve.model.error.Remedy;
import dev.varve.modelservice.access.Caller;
import dev.varve.modelservice.queue.JobCommitStore;
import dev.varve.modelservice.queue.JobQueue;
import dev.varve.modelservice.queue.QueueActivity;
import dev.varve.modelservice.queue.ShownJob;
import dev.varve.modelservice.queue.StoredJob;
import dev.varve.modelservice.queue.Uploads;
import dev.varve.protocol.api.Job;
import dev.varve.protocol.message.JobState;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Serves {@code varve cancel}. It ends the job in the queue, which works even while the other services are down. An
 * ended job can't commit, and the services stop its work and void its batch when they see that it has ended.
 */
@Singleton
public class JobCancellation {
    /** How long to wait for a commit that is under way, and for the other services to follow up. */
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private final JobUpdater updater;
    private final JobQueue jobs;
    private final JobCommitStore commits;
    private final Uploads uploads;
    private final QueueActivity activity;
    private final Caller caller;

    JobCancellation(
            JobUpdater updater,
            JobQueue jobs,
            JobCommitStore commits,
            Uploads uploads,
            QueueActivity activity,
            Caller caller) {
        this.updater = updater;
        this.jobs = jobs;
        this.commits = commits;
        this.uploads = uploads;
        this.activity = activity;
        this.caller = caller;
    }

    /** Returns the cancelled job. Refuses if the job has ended or has begun to commit. */
    public Job cancel(long id) throws InterruptedException {
        check(jobs.find(id));
        Job job = activity.await(
                PATIENCE,
                () -> updater.update(id, this::cancelledIfPossible)
                        .map(ended -> ShownJob.of(ended).toApi())
                        .orElseGet(() -> jobs.find(id)),
                found -> found.state().ended());
        if (job.state() != JobState.CANCELLED) {
            throw tooLate(job);
        }
        // The answer doesn't wait for a large file to be deleted. If that fails, the next sweep does it.
        var unused = CompletableFuture.runAsync(uploads::sweep);
        // Gives the services a moment to void what the job has staged. They may be down, so this doesn't insist.
        activity.await(PATIENCE, () -> commits.isNextToLoad(id), staged -> !staged);
        return job;
    }

    /** What {@link #cancel} would refuse with, as things stand. Empty if the caller can cancel the job. */
    public Optional<String> obstacle(Job job) {
        try {
            check(job);
            return commits.hasCommitted(job.id(), job.kind())
                    ? Optional.of(tooLate(job).getMessage())
                    : Optional.empty();
        } catch (Refusal refusal) {
            return Optional.of(refusal.getMessage());
        }
    }

    private void check(Job job) {
        if (job.state().ended()) {
            throw tooLate(job);
        }
        if (job.kind() == Job.Kind.STREAM) {
            throw new Refusal("Job " + job.id() + " is a stream, which lasts as long as its import. To halt it, run"
                    + " `varve pause " + job.entity() + "`.");
        }
        if (job.kind() == Job.Kind.MIRROR) {
            throw new Refusal("Job " + job.id() + " lasts as long as its mirror. To end both, run `varve mirror remove "
                    + job.mirror() + "`.");
        }
        if (job.kind().needsAdmin() && !caller.isAdmin()) {
            throw new Refusal("Job " + job.id() + (job.kind().migrates() ? " changes the model" : " erases a key")
                    + ", so only someone with the role admin can cancel it.");
        }
    }

    private StoredJob cancelledIfPossible(StoredJob job) {
        return job.ended() || !commits.prevent(job)
                ? job
                : job.endedAs(
                        JobState.CANCELLED,
                        job.kind() == Job.Kind.RESYNC
                                ? "cancelled; what it had begun to read or mend still counts"
                                : "cancelled before it changed anything");
    }

    private static Refusal tooLate(Job job) {
        String start = "It is too late to cancel job " + job.id() + ": ";
        if (!job.state().ended()) {
            return new Refusal(start + "it has begun to commit. " + Remedy.WATCH_JOB.of(job.id()) + "." + wayBack(job));
        }
        return new Refusal(start + "it has already ended as " + Keywords.of(job.state()) + "."
                + (job.state() == JobState.SUCCEEDED ? wayBack(job) : ""));
    }

    private static String wayBack(Job job) {
        return job.dryRun()
                ? ""
                : switch (job.kind()) {
                    case LOAD, ADOPT, CORRECT -> " " + Remedy.UNDO.of(job.id()) + " takes it back.";
                    case APPLY -> " To go back, apply what `varve export --version N` prints.";
                    case PAUSE -> " " + Remedy.TAKE_BACK_PAUSE.of(String.valueOf(job.entity())) + ".";
                    case RESUME -> " " + Remedy.TAKE_BACK_RESUME.of(String.valueOf(job.entity())) + ".";
                    default -> "";
                };
    }
}
