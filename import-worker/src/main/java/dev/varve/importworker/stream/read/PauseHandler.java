package dev.varve.importworker.stream.read;

import dev.varve.importworker.job.RunningJob;
import dev.varve.importworker.job.TaskHandler;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.protocol.message.JobReport;
import dev.varve.protocol.message.JobState;
import dev.varve.protocol.message.Task;
import jakarta.inject.Singleton;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Holds an entity's streams where they are. */
@Singleton
class PauseHandler implements TaskHandler<Task.Pause> {
    private final StreamSupervisor streams;
    private final StreamStore store;

    PauseHandler(StreamSupervisor streams, StreamStore store) {
        this.streams = streams;
        this.store = store;
    }

    @Override
    public Class<Task.Pause> type() {
        return Task.Pause.class;
    }

    @Override
    public @Nullable String run(Task.Pause task, RunningJob job) throws InterruptedException {
        String reason = "Paused until `varve resume " + job.entity().slug() + "`.";
        List<Integer> imports =
                streams.feedsOf(job).stream().map(StreamImport::id).toList();
        store.pause(imports, reason, JobReport.of(job.id(), JobState.SUCCEEDED, "paused"));
        return null;
    }
}
