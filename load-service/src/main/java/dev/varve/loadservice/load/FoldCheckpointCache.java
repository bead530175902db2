package dev.varve.loadservice.load;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.primitives.Ints;
import dev.varve.fold.observation.StagedBatch;
import dev.varve.fold.version.FoldCheckpoint;
import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.model.Scd;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the ends of long histories from one batch of events to the next, so that a busy key isn't folded from its
 * beginning each time. They follow from staging alone, so forgetting any is always right.
 */
final class FoldCheckpointCache {
    private static final long MOST_BYTES = 32 << 20;

    private final Map<Integer, Run> runs = new ConcurrentHashMap<>();
    private final Cache<Key, FoldCheckpoint> tails = CacheBuilder.newBuilder()
            .concurrencyLevel(1) // else each segment has only a share of the bytes, which one large tail may exceed
            .maximumWeight(MOST_BYTES)
            .weigher((Key key, FoldCheckpoint tail) -> Ints.saturatedCast(tail.bytes()))
            .expireAfterAccess(Duration.ofHours(1))
            .build();

    private record Key(Run run, String key) {}

    /** Consecutive batches of one entity that hold only events, and were all folded here with one model. */
    final class Run {
        private final int entity;
        private final int modelVersion;
        private long lastBatch;

        private Run(int entity, int modelVersion, long lastBatch) {
            this.entity = entity;
            this.modelVersion = modelVersion;
            this.lastBatch = lastBatch;
        }

        /** The tails are as of this batch. */
        long lastBatch() {
            return lastBatch;
        }

        @Nullable
        FoldCheckpoint find(String key) {
            return tails.getIfPresent(new Key(this, key));
        }

        /** Removes it, so a key that is folded without leaving a new one has none. */
        @Nullable
        FoldCheckpoint take(String key) {
            return tails.asMap().remove(new Key(this, key));
        }

        void keep(String key, FoldCheckpoint tail) {
            tails.put(new Key(this, key), tail);
        }

        /** Call it when all keys up to that batch are folded. A run that isn't handed back so has ended. */
        void reached(long batch) {
            lastBatch = batch;
            runs.put(entity, this);
        }
    }

    /** Ends the entity's run, whose last load has failed. */
    void discard(int entity) {
        runs.remove(entity);
    }

    /** The run that those batches continue or start; none if they or the entity need whole histories. */
    Optional<Run> runOf(Model model, Entity entity, List<StagedBatch> batches) {
        long before = batches.get(0).number() - 1;
        Run last = runs.remove(entity.id());
        boolean plain = batches.stream()
                        .allMatch(batch ->
                                batch.kind() == StagedBatch.Kind.EVENTS && batch.scope() == StagedBatch.Scope.LISTED)
                && entity.relationships().stream()
                        .noneMatch(to -> to.scd() == Scd.SCD0 || to.to().equals(entity.slug()));
        if (plain && last != null && last.modelVersion == model.version() && last.lastBatch == before) {
            return Optional.of(last);
        }
        if (last != null) {
            tails.asMap().keySet().removeIf(key -> key.run().equals(last));
        }
        return plain ? Optional.of(new Run(entity.id(), model.version(), before)) : Optional.empty();
    }
}
