package dev.varve.loadservice.load;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.primitives.Ints;
import dev.varve.fold.observation.StagedBatch;
import dev.varve.fold.refold.Checkpoints;
import dev.varve.fold.version.FoldCheckpoint;
import dev.varve.model.Entity;
import dev.varve.model.Model;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Keeps {@link FoldCheckpoint}s in memory from one load of events to the next, so that a busy key stays cheap. */
public final class FoldCheckpointCache {
    private static final long MOST_BYTES = 32 << 20;

    /** By entity id. A run is not here while a load uses it. */
    private final Map<Integer, Run> runs = new ConcurrentHashMap<>();

    private final Cache<KeyOfRun, FoldCheckpoint> checkpoints = CacheBuilder.newBuilder()
            .concurrencyLevel(1) // else each segment has only a share of the bytes, which one checkpoint may exceed
            .maximumWeight(MOST_BYTES)
            .weigher((KeyOfRun key, FoldCheckpoint checkpoint) -> Ints.saturatedCast(checkpoint.bytes()))
            .expireAfterAccess(Duration.ofHours(1))
            .build();

    private record KeyOfRun(Run run, String key) {}

    /** The checkpoints of an unbroken series of one entity's loads, all by this process and with one model version. */
    public final class Run implements Checkpoints {
        private final int entity;
        private final int modelVersion;
        private long lastBatch;

        private Run(int entity, int modelVersion, long lastBatch) {
            this.entity = entity;
            this.modelVersion = modelVersion;
            this.lastBatch = lastBatch;
        }

        @Override
        public long lastBatch() {
            return lastBatch;
        }

        @Override
        public @Nullable FoldCheckpoint find(String key) {
            return checkpoints.getIfPresent(new KeyOfRun(this, key));
        }

        @Override
        public @Nullable FoldCheckpoint take(String key) {
            return checkpoints.asMap().remove(new KeyOfRun(this, key));
        }

        @Override
        public void keep(String key, FoldCheckpoint checkpoint) {
            checkpoints.put(new KeyOfRun(this, key), checkpoint);
        }

        /**
         * Call it when all keys up to that batch are folded. Otherwise, as after a failure, the next load starts a new
         * run and uses none of these checkpoints.
         */
        public void handBack(long batch) {
            lastBatch = batch;
            runs.put(entity, this);
        }
    }

    /** Ends the entity's run, since its last load has failed or staging has lost observations. */
    void discard(int entity) {
        runs.remove(entity);
    }

    /** The run that those batches continue or start; null if they need whole histories. */
    @Nullable
    public Run takeRun(Model model, Entity entity, List<StagedBatch> batches) {
        long before = batches.get(0).number() - 1;
        Run last = runs.remove(entity.id());
        boolean suit = Checkpoints.suit(entity, batches);
        if (suit && last != null && last.modelVersion == model.version() && last.lastBatch == before) {
            return last;
        }
        if (last != null) {
            checkpoints.asMap().keySet().removeIf(key -> key.run().equals(last));
        }
        return suit ? new Run(entity.id(), model.version(), before) : null;
    }
}
