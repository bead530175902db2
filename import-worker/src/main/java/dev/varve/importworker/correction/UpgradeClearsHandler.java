package dev.varve.importworker.correction;

import dev.varve.fold.observation.StagedBatch;
import dev.varve.importworker.job.RunningJob;
import dev.varve.importworker.job.TaskHandler;
import dev.varve.importworker.staging.Staging;
import dev.varve.protocol.message.Task;
import jakarta.inject.Singleton;
import org.jspecify.annotations.Nullable;

/**
 * Carries out {@code varve reprocess --clears}. A file that the first release loaded with {@code clear} deletes every
 * key that it lacks. After the empty batch that this stages, it spares the keys that other imports' exports list.
 */
@Singleton
record UpgradeClearsHandler(Staging staging) implements TaskHandler<Task.UpgradeClears> {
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
