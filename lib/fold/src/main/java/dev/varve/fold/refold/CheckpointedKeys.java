package dev.varve.fold.refold;

import dev.varve.fold.memory.MemoryBudget;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.version.FoldCheckpoint;
import dev.varve.fold.version.TableRow;
import dev.varve.fold.version.Version;
import dev.varve.model.value.Times;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Folds the keys that have a {@link FoldCheckpoint} from there, and gives one to each key that has grown long. */
final class CheckpointedKeys {
    private final Checkpoints checkpoints;
    private final RefoldContext context;

    /** By key: its last versions, its stored rows from the first of those on, and the checkpoint that gave them. */
    record LastVersions(
            Map<String, List<Version>> versions,
            Map<String, List<TableRow>> stored,
            Map<String, FoldCheckpoint> checkpoints) {}

    CheckpointedKeys(Checkpoints checkpoints, RefoldContext context) {
        this.checkpoints = checkpoints;
        this.context = context;
    }

    boolean has(String key) {
        return checkpoints.find(key) != null;
    }

    @Nullable
    FoldCheckpoint take(String key) {
        return checkpoints.take(key);
    }

    /** Folds what was staged since the checkpoints. The result leaves out the keys whose earlier versions may change. */
    LastVersions fold(List<String> keys, MemoryBudget budget) {
        LastVersions last = new LastVersions(new LinkedHashMap<>(), new HashMap<>(), new HashMap<>());
        context.observationsIfTheyFit(keys, checkpoints.lastBatch())
                .forEach((key, observations) -> Optional.ofNullable(checkpoints.find(key))
                        .flatMap(checkpoint -> checkpoint.with(observations, context.timeline(), context.fold()))
                        .ifPresent(longer -> add(last, key, longer, budget)));
        return last;
    }

    /** Call it once the result of {@link #fold} is used. The keys that it left out lose their checkpoints. */
    void replaceCheckpoints(List<String> keys, LastVersions last) {
        keys.forEach(checkpoints::take);
        last.checkpoints()
                .forEach((key, checkpoint) ->
                        checkpoints.keep(key, checkpoint.shortened(context.timeline(), context.fold())));
    }

    /** Takes all observations of a key that was folded from its start. */
    void addIfLong(String key, List<Observation> observations) {
        if (observations.size() >= context.limits().checkpointAfter()) {
            checkpoints.keep(key, FoldCheckpoint.of(observations, context.timeline(), context.fold()));
        }
    }

    private void add(LastVersions last, String key, FoldCheckpoint checkpoint, MemoryBudget budget) {
        budget.spend(checkpoint.bytes());
        List<Version> versions = checkpoint.versions(key, context.timeline(), context.fold());
        long start = RefoldContext.start(versions);
        List<TableRow> stored = context.table().rowsFrom(key, start, budget);
        if (start == Times.BEGIN
                || context.earlierRowsStand(
                        start,
                        stored.isEmpty() ? null : stored.get(0),
                        versions.get(0).values())) {
            last.versions().put(key, versions);
            last.stored().put(key, stored);
            last.checkpoints().put(key, checkpoint);
        }
    }
}
