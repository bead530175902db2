package dev.varve.importworker.stream;

import dev.varve.core.Refusal;
import dev.varve.core.message.JobReport;
import dev.varve.core.message.JobState;
import dev.varve.core.message.Task;
import dev.varve.importworker.intake.Feed;
import dev.varve.importworker.job.Job;
import dev.varve.importworker.job.TaskHandler;
import dev.varve.importworker.sql.stream.Loss;
import dev.varve.importworker.sql.stream.StreamFailures;
import dev.varve.importworker.sql.stream.StreamStore;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Lets an entity's streams go on, past lost events only where the user says so. */
@Singleton
class ResumeTask implements TaskHandler<Task.Resume> {
    private final Streams streams;
    private final StreamStore store;
    private final StreamFailures failures;

    ResumeTask(Streams streams, StreamStore store, StreamFailures failures) {
        this.failures = failures;
        this.streams = streams;
        this.store = store;
    }

    @Override
    public Class<Task.Resume> type() {
        return Task.Resume.class;
    }

    @Override
    public @Nullable String run(Task.Resume task, Job job) throws InterruptedException {
        List<Survey> surveys = new ArrayList<>();
        for (Feed feed : streams.feedsOf(job)) {
            try (Cluster cluster = streams.connect(feed)) {
                Survey survey = new Survey(feed, store.progress(feed.id()), cluster.extents(Set.copyOf(feed.topics())));
                if (task.skipLost() && survey.problem() != null) {
                    throw new Refusal(survey.problem());
                }
                if (!task.skipLost() && !survey.losses().isEmpty()) {
                    throw new Refusal(survey.stopMessage());
                }
                surveys.add(survey);
            }
        }
        failures.resume(job.entity());
        store.resume(
                surveys.stream()
                        .collect(Collectors.toMap(survey -> survey.feed().id(), Survey::losses)),
                outcome(job, surveys));
        return null;
    }

    private JobReport outcome(Job job, List<Survey> surveys) {
        for (Survey survey : surveys) {
            Optional<String> stop = store.modelStop(survey.feed().id());
            if (stop.isPresent()) {
                return JobReport.of(
                        job.id(), JobState.FAILED, "The " + survey.feed().title() + " stays stopped. " + stop.get());
            }
        }
        List<String> skipped = surveys.stream()
                .flatMap(survey -> survey.losses().stream())
                .map(Loss::what)
                .distinct()
                .toList();
        return JobReport.of(
                job.id(),
                JobState.SUCCEEDED,
                skipped.isEmpty() ? "resumed" : "resumed past a loss. " + String.join(" ", skipped));
    }
}
