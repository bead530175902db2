package dev.varve.importworker.stream;

import dev.varve.core.message.JobReport;
import dev.varve.core.message.JobState;
import dev.varve.core.message.Task;
import dev.varve.importworker.intake.Feed;
import dev.varve.importworker.job.Job;
import dev.varve.importworker.job.TaskHandler;
import dev.varve.importworker.sql.stream.StreamStore;
import jakarta.inject.Singleton;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Holds an entity's streams where they are. */
@Singleton
class PauseTask implements TaskHandler<Task.Pause> {
    private final Streams streams;
    private final StreamStore store;

    PauseTask(Streams streams, StreamStore store) {
        this.streams = streams;
        this.store = store;
    }

    @Override
    public Class<Task.Pause> type() {
        return Task.Pause.class;
    }

    @Override
    public @Nullable String run(Task.Pause task, Job job) throws InterruptedException {
        String reason = "Paused until `varve resume " + job.entity().slug() + "`.";
        List<Integer> imports = streams.feedsOf(job).stream().map(Feed::id).toList();
        store.pause(imports, reason, JobReport.of(job.id(), JobState.SUCCEEDED, "paused"));
        return null;
    }
}
