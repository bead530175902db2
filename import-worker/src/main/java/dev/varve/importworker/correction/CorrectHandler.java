package dev.varve.importworker.correction;

import dev.varve.fold.memory.MemoryBudget;
import dev.varve.fold.observation.PeriodCorrection;
import dev.varve.fold.observation.RowLayout;
import dev.varve.fold.observation.StagedBatch;
import dev.varve.fold.timeline.Timeline;
import dev.varve.importworker.job.RunningJob;
import dev.varve.importworker.job.TaskHandler;
import dev.varve.importworker.staging.BatchWriter;
import dev.varve.importworker.staging.Staging;
import dev.varve.importworker.staging.StagingDatabase;
import dev.varve.mapping.evaluation.Evaluator;
import dev.varve.model.Entity;
import dev.varve.model.Property;
import dev.varve.model.error.Refusal;
import dev.varve.model.value.BadValue;
import dev.varve.model.value.KeyText;
import dev.varve.model.value.Times;
import dev.varve.model.value.ValueText;
import dev.varve.platform.staging.StagingViewStore;
import dev.varve.protocol.message.Task;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jdbi.v3.core.transaction.TransactionIsolationLevel;
import org.jspecify.annotations.Nullable;

/** Carries out {@code varve correct}: looks at the key's history, and stages one {@link PeriodCorrection}. */
@Singleton
public record CorrectHandler(StagingDatabase database, Staging staging, Evaluator expressions)
        implements TaskHandler<Task.Correct> {

    @Override
    public Class<Task.Correct> type() {
        return Task.Correct.class;
    }

    @Override
    public @Nullable String run(Task.Correct task, RunningJob job) throws InterruptedException {
        RowLayout layout = new RowLayout(job.entity());
        PeriodCorrection asked = new PeriodCorrection(
                job.id(), Times.micros(task.from()), Times.micros(task.to()), values(task, layout));
        CorrectionExpressions dependents =
                new CorrectionExpressions(layout, asked, expressions, job::waitsForExpressions);
        PeriodSurvey survey = new PeriodSurvey(layout, asked, dependents.inputSlots());
        read(task.key(), layout, survey);
        if (!survey.keyExists()) {
            throw unknownKey(job.entity(), task.key());
        }
        List<String> warnings = new ArrayList<>(survey.warnings());
        PeriodCorrection correction = dependents.derive(survey.rows(), warnings::add);
        dependents.checkRules(correction, survey.rows(), warnings::add);
        staging.append(job.entity(), batch -> {
            if (!PeriodCorrectionStore.isStaged(batch, task.key())) {
                throw unknownKey(job.entity(), task.key()); // erased meanwhile
            }
            PeriodCorrectionStore.add(batch, task.key(), correction, task.reason(), job.dryRun());
            batch.finish(new BatchWriter.Summary(job.id(), StagedBatch.Kind.PERIOD, job.dryRun(), 0, 0, warnings));
            return batch.number();
        });
        return null;
    }

    private void read(String key, RowLayout layout, PeriodSurvey survey) {
        database.jdbi().useTransaction(TransactionIsolationLevel.REPEATABLE_READ, transaction -> {
            StagingViewStore staged =
                    StagingViewStore.latest(transaction, layout.entity().id());
            Timeline timeline = staged.timeline(layout);
            MemoryBudget.inParts(
                    List.of(key),
                    one -> MemoryBudget.describe(layout.entity(), one),
                    (keys, budget) -> staged.observations(keys, 0, budget)
                            .forEach((one, observations) -> survey.take(one, timeline, observations)));
        });
    }

    /** The task's values by slot. The model may have changed since the job was queued. */
    private static @Nullable String[] values(Task.Correct task, RowLayout layout) {
        @Nullable String[] values = new String[layout.width()];
        Arrays.fill(values, ValueText.UNSTATED);
        for (Task.Correct.Value value : task.values()) {
            Property property = layout.entity().properties().stream()
                    .filter(candidate -> candidate.id() == value.property())
                    .findFirst()
                    .orElseThrow(() -> new Refusal("A corrected property was dropped, or got a narrower type, while"
                            + " the job waited. Nothing was changed. Correct the key again."));
            String text = value.text();
            values[layout.slot(property.name())] =
                    text == null ? null : property.type().canonical(text);
        }
        return values;
    }

    private static Refusal unknownKey(Entity entity, String key) {
        String parts = KeyText.split(key, entity.keys().size()).stream()
                .map(BadValue::quote)
                .collect(Collectors.joining(", "));
        return new Refusal(entity.slug() + " has no key " + parts
                + ". A correction changes a key's history and adds no key, so load the key first.");
    }
}
