package dev.varve.importworker.correction;

import dev.varve.importworker.job.RunningJob;
import dev.varve.importworker.job.TaskHandler;
import dev.varve.importworker.reading.ReadingRetryStore;
import dev.varve.importworker.stream.correct.EventRetry;
import dev.varve.importworker.stream.read.EntityStreams;
import dev.varve.importworker.stream.read.StreamSupervisor;
import dev.varve.protocol.message.Task;
import jakarta.inject.Singleton;
import java.util.Locale;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Carries out {@code varve retry}: first for the entity's imports that read entities, then for its rejected events. */
@Singleton
record RetryHandler(StreamSupervisor streams, ReadingRetryStore readings, EventRetry events)
        implements TaskHandler<Task.Retry> {
    @Override
    public Class<Task.Retry> type() {
        return Task.Retry.class;
    }

    @Override
    public @Nullable String run(Task.Retry task, RunningJob job) throws InterruptedException {
        EntityStreams all = streams.streamsOf(job, null);
        OptionalLong left = job.dryRun() ? OptionalLong.empty() : readings.retry(job, all.ofEntities());
        String done = left.isPresent()
                ? String.format(Locale.ROOT, "read its inputs again; rows still rejected: %,d", left.getAsLong())
                : all.ofTopics().isEmpty() ? "no row is rejected" : "no event is rejected";
        return all.ofTopics().isEmpty() ? done : events.run(job, done);
    }
}
