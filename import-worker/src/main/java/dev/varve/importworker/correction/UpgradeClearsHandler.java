package dev.varve.importworker.correction;

import dev.varve.fold.observation.StagedBatch;
import dev.varve.importworker.job.RunningJob;
import dev.varve.importworker.job.TaskHandler;
import dev.varve.importworker.staging.Staging;
import dev.varve.protocol.message.Task;
import jakarta.inject.Singleton;
import org.jspecify.annotations.Nullable;

/** Stages the empty batch from which on the first release's {@code clear} files spare what other imports list. */
@Singleton
class UpgradeClearsHandler implements TaskHandler<Task.UpgradeClears> {
    private final Staging staging;

    UpgradeClearsHandler(Staging staging) {
        this.staging = staging;
    }

    @Override
    public Class<Task.UpgradeClears> type() {
        return Task.UpgradeClears.class;
    }

    @Override
    public @Nullable String run(Task.UpgradeClears task, RunningJob job) {
        staging.correct(job, StagedBatch.Kind.CLEAR_UPGRADE, batch -> batch.scope(StagedBatch.Scope.ALL));
        return null;
    }
}
