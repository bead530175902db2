package dev.varve.importworker.resync;

import dev.varve.fold.observation.StagedBatch;
import dev.varve.importworker.capture.state.CaptureStore;
import dev.varve.importworker.capture.state.SnapshotRequestStore;
import dev.varve.importworker.job.JobLockStore;
import dev.varve.importworker.job.RunningJob;
import dev.varve.importworker.job.TaskHandler;
import dev.varve.importworker.model.CurrentModel;
import dev.varve.importworker.staging.Staging;
import dev.varve.importworker.staging.StagingDatabase;
import dev.varve.model.error.Remedy;
import dev.varve.model.findings.KeyChanges;
import dev.varve.model.value.BadValue;
import dev.varve.protocol.message.JobReport;
import dev.varve.protocol.message.JobState;
import dev.varve.protocol.message.Task;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Carries out {@code varve resync}, in three steps:
 *
 * <ol>
 *   <li>A check mends the rows that differ from staging. From then on, staging speaks for the table.
 *   <li>The captures take a snapshot of each table, which the streams stage like any other ({@link TableRereading}).
 *   <li>Each key is compared with those snapshots, and mended if it still differs ({@link EntityComparison}).
 * </ol>
 *
 * <p>The streams run on meanwhile. The loads of the job's own batches count their keys, and its report adds those that
 * the snapshots have changed. The job succeeds only if the entity agrees with the source in the end.
 */
@Singleton
record ResyncHandler(
        StagingDatabase database, Staging staging, CurrentModel models, CaptureStore captures, JobLockStore jobs)
        implements TaskHandler<Task.Resync> {
    @Override
    public Class<Task.Resync> type() {
        return Task.Resync.class;
    }

    @Override
    public @Nullable String run(Task.Resync task, RunningJob job) throws InterruptedException {
        ResyncStore store = new ResyncStore(database.jdbi());
        TableRereading rereading = new TableRereading(job, models, captures, store);
        rereading.refuseIfHalted();
        job.progress("comparing the table with staging", null, null);
        staging.step(job, StagedBatch.Kind.CHECK, batch -> batch.scope(StagedBatch.Scope.ALL));

        long begunAt = store.now();
        List<ImportSnapshot> snapshots = rereading.takeSnapshots();
        EntityComparison comparison = new EntityComparison(job, rereading.entity(), database, staging, begunAt);
        long lastBatch = store.lastBatch(job.entity());
        job.progress("loading what was read", null, null);
        staging.awaitLoads(job);
        rereading.refuseIfHalted();
        EntityComparison.Result result = comparison.mend(snapshots, store.rejects(job.entity(), snapshots), lastBatch);

        jobs.endWith(report(job, result), transaction -> new SnapshotRequestStore(transaction).remove(job.id()));
        return null;
    }

    private static JobReport report(RunningJob job, EntityComparison.Result result) {
        List<String> obstacles = obstacles(job.entity().slug(), result);
        return new JobReport(
                job.id(),
                obstacles.isEmpty() ? JobState.SUCCEEDED : JobState.FAILED,
                obstacles.isEmpty()
                        ? agreement(result)
                        : job.entity().slug() + " does not agree with its source. " + String.join(" ", obstacles),
                null,
                result.inSource(),
                new KeyChanges(0, result.changedBySnapshots(), 0, Map.of()));
    }

    private static List<String> obstacles(String slug, EntityComparison.Result result) {
        List<String> obstacles = new ArrayList<>();
        if (result.rejects() > 0) {
            obstacles.add("%s of the source %s rejected: %s. Mend the rows or the model, and resync again."
                    .formatted(
                            count(result.rejects(), "row"),
                            result.rejects() == 1 ? "was" : "were",
                            Remedy.READ_REJECTS.of(slug)));
        }
        if (result.firstOutranked() != null) {
            obstacles.add(
                    ("For %s, such as %s, something outranks what the source says now: a file that is dated in the"
                                    + " future, a correction, or another import. The key's history names that job. Undo it, and"
                                    + " resync again.")
                            .formatted(count(result.outranked(), "key"), BadValue.quote(result.firstOutranked())));
        }
        return obstacles;
    }

    private static String agreement(EntityComparison.Result result) {
        return "agrees with the source now"
                + (result.spared() == 0
                        ? ""
                        : "; left alone: " + count(result.spared(), "key")
                                + " that the source lacks, kept by another import or by `deletes: ignore`");
    }

    private static String count(long number, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
    }
}
