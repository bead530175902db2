package dev.varve.importworker.stream.read;

import dev.varve.importworker.job.RunningJob;
import dev.varve.importworker.job.TaskHandler;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.kafka.SourceCluster;
import dev.varve.model.error.Refusal;
import dev.varve.protocol.message.JobReport;
import dev.varve.protocol.message.JobState;
import dev.varve.protocol.message.Task;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Lets an entity's streams go on, past lost events only where the user says so. */
@Singleton
class ResumeHandler implements TaskHandler<Task.Resume> {
    private final StreamSupervisor streams;
    private final StreamStore store;
    private final StreamFailureStore failures;

    ResumeHandler(StreamSupervisor streams, StreamStore store, StreamFailureStore failures) {
        this.failures = failures;
        this.streams = streams;
        this.store = store;
    }

    @Override
    public Class<Task.Resume> type() {
        return Task.Resume.class;
    }

    @Override
    public @Nullable String run(Task.Resume task, RunningJob job) throws InterruptedException {
        List<LagCheck> surveys = new ArrayList<>();
        for (StreamImport streamImport : streams.feedsOf(job)) {
            try (SourceCluster cluster = streams.connect(streamImport)) {
                LagCheck survey = new LagCheck(
                        streamImport,
                        store.progress(streamImport.id()),
                        cluster.extents(Set.copyOf(streamImport.topics())));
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
                        .collect(
                                Collectors.toMap(survey -> survey.streamImport().id(), LagCheck::losses)),
                outcome(job, surveys));
        return null;
    }

    private JobReport outcome(RunningJob job, List<LagCheck> surveys) {
        for (LagCheck survey : surveys) {
            Optional<String> stop = store.modelStop(survey.streamImport().id());
            if (stop.isPresent()) {
                return JobReport.of(
                        job.id(),
                        JobState.FAILED,
                        "The " + survey.streamImport().title() + " stays stopped. " + stop.get());
            }
        }
        List<String> skipped = surveys.stream()
                .flatMap(survey -> survey.losses().stream())
                .map(LostEvents::what)
                .distinct()
                .toList();
        return JobReport.of(
                job.id(),
                JobState.SUCCEEDED,
                skipped.isEmpty() ? "resumed" : "resumed past a loss. " + String.join(" ", skipped));
    }
}
