package dev.varve.importworker.correction;

import dev.varve.core.fold.Batch;
import dev.varve.core.message.Task;
import dev.varve.importworker.job.Job;
import dev.varve.importworker.job.TaskHandler;
import dev.varve.importworker.sql.Corrections;
import dev.varve.importworker.sql.Staging;
import jakarta.inject.Singleton;
import org.jspecify.annotations.Nullable;

/** A check is an empty batch that concerns every key, so it takes its turn among the loads. */
@Singleton
class CheckHandler implements TaskHandler<Task.Check> {
    private final Staging staging;

    CheckHandler(Staging staging) {
        this.staging = staging;
    }

    @Override
    public Class<Task.Check> type() {
        return Task.Check.class;
    }

    @Override
    public @Nullable String run(Task.Check task, Job job) {
        staging.correct(job, Batch.Kind.CHECK, Corrections::check);
        return null;
    }
}
