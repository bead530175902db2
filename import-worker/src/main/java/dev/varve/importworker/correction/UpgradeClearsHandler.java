package dev.varve.importworker.correction;

import dev.varve.core.fold.Batch;
import dev.varve.core.message.Task;
import dev.varve.importworker.job.Job;
import dev.varve.importworker.job.TaskHandler;
import dev.varve.importworker.sql.Staging;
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
    public @Nullable String run(Task.UpgradeClears task, Job job) {
        staging.correct(job, Batch.Kind.CLEAR_UPGRADE, batch -> batch.scope(Batch.Scope.ALL));
        return null;
    }
}
