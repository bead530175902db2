package dev.varve.importworker.correction;

import dev.varve.core.fold.Batch;
import dev.varve.core.message.Task;
import dev.varve.core.value.Times;
import dev.varve.importworker.job.Job;
import dev.varve.importworker.job.TaskHandler;
import dev.varve.importworker.sql.Corrections;
import dev.varve.importworker.sql.Staging;
import jakarta.inject.Singleton;
import org.jspecify.annotations.Nullable;

/** Erases a key from staging; the load then finds no versions for it, and removes its rows. */
@Singleton
class ForgetHandler implements TaskHandler<Task.Forget> {
    private final Staging staging;

    ForgetHandler(Staging staging) {
        this.staging = staging;
    }

    @Override
    public Class<Task.Forget> type() {
        return Task.Forget.class;
    }

    @Override
    public @Nullable String run(Task.Forget task, Job job) throws InterruptedException {
        staging.rehearse(
                job, Batch.Kind.ERASURE, batch -> Corrections.forget(batch, task.key(), Times.micros(task.at()), true));
        staging.correct(
                job,
                Batch.Kind.ERASURE,
                batch -> Corrections.forget(batch, task.key(), Times.micros(task.at()), job.dryRun()));
        return null;
    }
}
