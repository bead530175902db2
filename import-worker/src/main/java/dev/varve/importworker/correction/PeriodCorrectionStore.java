package dev.varve.importworker.correction;

import com.google.common.collect.Iterators;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.PeriodCorrection;
import dev.varve.fold.observation.RowLayout;
import dev.varve.importworker.staging.BatchWriter;
import java.util.Optional;
import org.jdbi.v3.core.mapper.reflect.ConstructorMapper;
import org.jspecify.annotations.Nullable;

/** Stages a {@link PeriodCorrection} or its undo, and keeps the job's key and reason in {@code stg.correction}. */
final class PeriodCorrectionStore {
    private PeriodCorrectionStore() {}

    private record Standing(long batch, String key) {}

    static boolean isStaged(BatchWriter batch, String key) {
        return batch.transaction()
                .select("SELECT EXISTS (SELECT FROM %s WHERE key = ?)".formatted(batch.observations()), key)
                .mapTo(boolean.class)
                .one();
    }

    static void add(
            BatchWriter batch, String key, PeriodCorrection correction, @Nullable String reason, boolean dryRun) {
        stage(batch, correction.observation(key, batch.number(), new RowLayout(batch.entity())));
        if (!dryRun) {
            batch.transaction()
                    .execute(
                            "INSERT INTO stg.correction (job, entity, batch, key, reason) VALUES (?, ?, ?, ?, ?)",
                            correction.job(),
                            batch.entity().id(),
                            batch.number(),
                            key,
                            reason);
        }
    }

    /** Takes that job's correction back. False if the job has made none, or its key has been erased since. */
    static boolean undo(BatchWriter batch, long job) {
        int entity = batch.entity().id();
        Optional<Standing> target = batch.transaction()
                .select("SELECT batch, key FROM stg.correction WHERE entity = ? AND job = ?", entity, job)
                .map(ConstructorMapper.of(Standing.class))
                .findOne();
        target.ifPresent(standing -> {
            CorrectionStore.noteUndo(batch, standing.batch());
            stage(batch, PeriodCorrection.undoing(standing.key(), batch.number(), job));
        });
        return target.isPresent();
    }

    private static void stage(BatchWriter batch, Observation observation) {
        batch.copy(Iterators.singletonIterator(observation));
        batch.list(Iterators.singletonIterator(observation.key()));
    }
}
