package dev.varve.importworker.stream;

import dev.varve.core.message.Task;
import dev.varve.importworker.job.Job;
import dev.varve.importworker.job.TaskHandler;
import dev.varve.importworker.sql.stream.StreamStore;
import jakarta.inject.Singleton;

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
    public String run(Task.Pause task, Job job) throws InterruptedException {
        String reason = "Paused until `varve resume " + job.entity().slug() + "`.";
        streams.feedsOf(job).forEach(feed -> store.pause(feed.id(), reason));
        return "paused";
    }
}
