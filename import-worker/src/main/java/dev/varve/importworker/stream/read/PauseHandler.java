package dev.varve.importworker.stream.read;

import dev.varve.importworker.job.JobLockStore;
import dev.varve.importworker.job.RunningJob;
import dev.varve.importworker.job.TaskHandler;
import dev.varve.importworker.stream.state.StreamTable;
import dev.varve.model.error.Remedy;
import dev.varve.protocol.message.JobReport;
import dev.varve.protocol.message.JobState;
import dev.varve.protocol.message.Task;
import jakarta.inject.Singleton;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Carries out {@code varve pause}: holds an entity's streams, or one of them, where they are. */
@Singleton
record PauseHandler(StreamSupervisor streams, JobLockStore jobs) implements TaskHandler<Task.Pause> {
    @Override
    public Class<Task.Pause> type() {
        return Task.Pause.class;
    }

    @Override
    public @Nullable String run(Task.Pause task, RunningJob job) throws InterruptedException {
        String reason = Remedy.PAUSED.of(job.entity().slug());
        List<Integer> importIds = streams.streamsOf(job, task.importId()).importIds();
        jobs.endWith(
                JobReport.of(job.id(), JobState.SUCCEEDED, "paused"),
                transaction -> importIds.forEach(
                        importId -> StreamTable.of(transaction, importId).pause(reason)));
        return null;
    }
}
