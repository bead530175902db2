package dev.varve.importworker.stream.read;

import dev.varve.importworker.job.JobLockStore;
import dev.varve.importworker.job.RunningJob;
import dev.varve.importworker.job.TaskHandler;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.kafka.SourceCluster;
import dev.varve.importworker.stream.kafka.SourceClusters;
import dev.varve.importworker.stream.state.StreamTable;
import dev.varve.model.error.Refusal;
import dev.varve.protocol.message.JobReport;
import dev.varve.protocol.message.JobState;
import dev.varve.protocol.message.Task;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Carries out {@code varve resume}: lets an entity's streams go on, past lost events only with {@code --skip-lost}. */
@Singleton
record ResumeHandler(
        StreamSupervisor streams,
        SourceClusters clusters,
        StreamStore store,
        HeldEventStore failures,
        JobLockStore jobs)
        implements TaskHandler<Task.Resume> {
    @Override
    public Class<Task.Resume> type() {
        return Task.Resume.class;
    }

    @Override
    public @Nullable String run(Task.Resume task, RunningJob job) throws InterruptedException {
        List<LagCheck> checks = new ArrayList<>();
        EntityStreams imports = streams.streamsOf(job, task.importId());
        for (StreamImport streamImport : imports.ofTopics()) {
            try (SourceCluster cluster = clusters.connect(streamImport.source())) {
                LagCheck check = LagCheck.of(
                        streamImport, store.progress(streamImport.id()), cluster.extents(streamImport.topics()));
                if (task.skipLost() && check.problem() != null) {
                    throw new Refusal(check.problem());
                }
                if (!task.skipLost() && !check.losses().isEmpty()) {
                    // The watcher stops no stream that is halted already, such as one that was paused for too long.
                    store.stopForLoss(check);
                    throw new Refusal(check.stopMessage());
                }
                checks.add(check);
            }
        }
        failures.resume(job.entity(), imports.importIds());
        jobs.endWith(report(job, checks), transaction -> {
            checks.forEach(check -> resume(transaction, check.streamImport().id(), check.losses()));
            imports.ofEntities().forEach(anImport -> resume(transaction, anImport.id(), List.of()));
        });
        return null;
    }

    static void resume(Handle transaction, int importId, List<LostEvents> skipped) {
        StreamTable.of(transaction, importId).resume();
        skipped.forEach(loss -> new SourcePartitionTable(transaction).skip(importId, loss));
    }

    private JobReport report(RunningJob job, List<LagCheck> checks) {
        for (LagCheck check : checks) {
            Optional<String> stop =
                    store.stopUntilNextModel(check.streamImport().id());
            if (stop.isPresent()) {
                return JobReport.of(
                        job.id(),
                        JobState.FAILED,
                        "The " + check.streamImport().title() + " stays stopped. " + stop.get());
            }
        }
        List<String> skipped = checks.stream()
                .flatMap(check -> check.losses().stream())
                .map(LostEvents::description)
                .distinct()
                .toList();
        return JobReport.of(
                job.id(),
                JobState.SUCCEEDED,
                skipped.isEmpty() ? "resumed" : "resumed past a loss. " + String.join(" ", skipped));
    }
}
