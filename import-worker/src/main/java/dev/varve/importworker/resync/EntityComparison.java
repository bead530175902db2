package dev.varve.importworker.resync;

import dev.varve.fold.memory.MemoryBudget;
import dev.varve.fold.observation.FileJob;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.RowLayout;
import dev.varve.fold.observation.StagedBatch;
import dev.varve.importworker.job.RunningJob;
import dev.varve.importworker.staging.Staging;
import dev.varve.importworker.staging.StagingDatabase;
import dev.varve.model.Entity;
import dev.varve.platform.staging.StagingViewStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Compares every key of an entity with a resync's snapshots, and stages the mends of those that still differ: a key that
 * only a stray file has brought, or a value that outranks the snapshot's row. The mends are staged as a file's rows
 * are, so a key's history names the job.
 */
final class EntityComparison {
    private static final int KEYS_AT_A_TIME = 5_000;
    private static final long MEND_BYTES_A_BATCH = 16 << 20;

    private final RunningJob job;
    private final Entity entity;
    private final StagingDatabase database;
    private final Staging staging;
    private final long begunAt;

    /**
     * @param changedBySnapshots without the keys that the job has mended, which the loads of its batches count
     * @param spared see {@link KeyComparison.Standing#SPARED}
     * @param outranked the keys that still differ in the end
     */
    record Result(
            long inSource,
            long changedBySnapshots,
            long spared,
            long rejects,
            long outranked,
            @Nullable String firstOutranked) {}

    EntityComparison(RunningJob job, Entity entity, StagingDatabase database, Staging staging, long begunAt) {
        this.job = job;
        this.entity = entity;
        this.database = database;
        this.staging = staging;
        this.begunAt = begunAt;
    }

    /** If anything had to be mended, a second pass makes sure that it has helped. */
    Result mend(List<ImportSnapshot> snapshots, RejectedKeys rejected, long lastBatch) throws InterruptedException {
        Pass first = new Pass(snapshots, rejected, true);
        first.run(lastBatch);
        if (first.differing == 0) {
            return first.result();
        }
        Pass second = new Pass(snapshots, rejected, false);
        second.run(new ResyncStore(database.jdbi()).lastBatch(entity));
        return second.result();
    }

    private final class Pass {
        private final List<ImportSnapshot> snapshots;
        private final RejectedKeys rejected;
        private final boolean stagesMends;
        private final List<Observation> mends = new ArrayList<>();
        private long mendBytes;
        private long compared;
        private long inSource;
        private long changed;
        private long spared;
        private long differing;
        private @Nullable String firstDiffering;

        Pass(List<ImportSnapshot> snapshots, RejectedKeys rejected, boolean stagesMends) {
            this.snapshots = snapshots;
            this.rejected = rejected;
            this.stagesMends = stagesMends;
        }

        void run(long lastBatch) throws InterruptedException {
            try (Handle handle = database.jdbi().open()) {
                StagingViewStore staged = StagingViewStore.after(handle, entity.id(), lastBatch);
                KeyComparison comparison =
                        new KeyComparison(entity, staged.timeline(new RowLayout(entity)), snapshots, rejected, begunAt);
                Set<Long> ownBatches = staged.fileJobs().stream()
                        .filter(file -> file.job() == job.id())
                        .map(FileJob::batch)
                        .collect(Collectors.toSet());
                List<String> keys = staged.keysAfter(Optional.empty(), KEYS_AT_A_TIME);
                while (!keys.isEmpty()) {
                    job.progress(stagesMends ? "comparing the keys" : "comparing the keys again", null, compared);
                    MemoryBudget.inParts(
                            keys,
                            key -> MemoryBudget.describe(entity, key),
                            (some, budget) -> staged.observations(some, 0, budget)
                                    .forEach((key, observations) -> count(
                                            key,
                                            comparison.compare(key, observations),
                                            observations.stream().anyMatch(row -> ownBatches.contains(row.batch())))));
                    if (mendBytes >= MEND_BYTES_A_BATCH) {
                        stageMends();
                    }
                    keys = staged.keysAfter(Optional.of(keys.get(keys.size() - 1)), KEYS_AT_A_TIME);
                }
            }
            stageMends();
        }

        Result result() {
            return new Result(inSource, changed, spared, rejected.rows(), differing, firstDiffering);
        }

        private void count(String key, KeyComparison.Verdict verdict, boolean mended) {
            compared++;
            inSource += verdict.inSource() ? 1 : 0;
            changed += verdict.changedBySnapshot() && !mended ? 1 : 0;
            spared += verdict.standing() == KeyComparison.Standing.SPARED ? 1 : 0;
            Observation mend = verdict.mend();
            if (mend != null || verdict.standing() == KeyComparison.Standing.CORRECTED) {
                differing++;
                firstDiffering = firstDiffering == null ? key : firstDiffering;
            }
            if (mend != null && stagesMends) {
                mends.add(mend);
                mendBytes += mend.bytes();
            }
        }

        private void stageMends() throws InterruptedException {
            if (mends.isEmpty()) {
                return;
            }
            job.progress("mending keys", null, compared);
            staging.step(job, StagedBatch.Kind.FILE, batch -> {
                batch.observe(mends);
                ResyncStore.addFileJob(batch, job.id(), snapshots.get(0), mends.size());
            });
            mends.clear();
            mendBytes = 0;
        }
    }
}
