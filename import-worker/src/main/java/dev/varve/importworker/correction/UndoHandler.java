package dev.varve.importworker.correction;

import dev.varve.fold.observation.StagedBatch;
import dev.varve.importworker.job.RunningJob;
import dev.varve.importworker.job.TaskHandler;
import dev.varve.importworker.staging.Staging;
import dev.varve.protocol.message.Task;
import jakarta.inject.Singleton;
import org.jspecify.annotations.Nullable;

/** Carries out {@code varve undo}: the table becomes what it would be without one file's job, or one correction of a period. */
@Singleton
public record UndoHandler(Staging staging) implements TaskHandler<Task.Undo> {
    @Override
    public Class<Task.Undo> type() {
        return Task.Undo.class;
    }

    @Override
    public @Nullable String run(Task.Undo task, RunningJob job) {
        staging.correct(job, StagedBatch.Kind.CORRECTION, batch -> {
            if (!PeriodCorrectionStore.undo(batch, task.target())) {
                CorrectionStore.undo(batch, task.target(), job.dryRun());
            }
        });
        return null;
    }
}
