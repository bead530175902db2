package dev.varve.fold.refold;

import dev.varve.fold.observation.StagedBatch;
import dev.varve.fold.version.FoldCheckpoint;
import dev.varve.model.Entity;
import dev.varve.model.Scd;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A cache of {@link FoldCheckpoint}s for one entity, valid through consecutive loads that all {@link #suit} it under
 * one model version. Checkpoints follow from staging alone, so the cache may drop any of them at any time.
 */
public interface Checkpoints {
    /**
     * Whether a load of those batches can fold from checkpoints. Files, undos and truncates may change any part of a
     * history. A hierarchy needs its ancestors' whole histories, and an SCD0 relationship the key's first version.
     */
    static boolean suit(Entity entity, List<StagedBatch> batches) {
        return batches.stream()
                        .allMatch(batch ->
                                batch.kind() == StagedBatch.Kind.EVENTS && batch.scope() == StagedBatch.Scope.LISTED)
                && entity.relationships().stream()
                        .noneMatch(to -> to.scd() == Scd.SCD0 || to.to().equals(entity.slug()));
    }

    /** The checkpoints include the observations up to this batch. */
    long lastBatch();

    @Nullable
    FoldCheckpoint find(String key);

    /** Removes the key's checkpoint and returns it. */
    @Nullable
    FoldCheckpoint take(String key);

    void keep(String key, FoldCheckpoint checkpoint);
}
