package dev.varve.importworker.correction;

import dev.varve.fold.observation.StagedBatch;
import dev.varve.importworker.job.RunningJob;
import dev.varve.importworker.job.TaskHandler;
import dev.varve.importworker.staging.Staging;
import dev.varve.protocol.message.Task;
import jakarta.inject.Singleton;
import org.jspecify.annotations.Nullable;

/**
 * Carries out {@code varve check} by staging an empty batch that concerns every key. The load service does the
 * comparing, when the batch has its turn among the loads.
 */
@Singleton
public record CheckHandler(Staging staging) implements TaskHandler<Task.Check> {
    @Override
    public Class<Task.Check> type() {
        return Task.Check.class;
    }

    @Override
    public @Nullable String run(Task.Check task, RunningJob job) {
        staging.correct(job, StagedBatch.Kind.CHECK, batch -> batch.scope(StagedBatch.Scope.ALL));
        return null;
    }
}
