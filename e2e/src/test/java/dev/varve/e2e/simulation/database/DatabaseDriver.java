package dev.varve.e2e.simulation.database;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.varve.e2e.harness.Dice;
import dev.varve.e2e.harness.Unchecked;
import dev.varve.e2e.simulation.driver.Driver;
import dev.varve.e2e.simulation.driver.ResultViews;
import dev.varve.e2e.simulation.driver.SourceFormats;
import dev.varve.e2e.simulation.oracle.ActualRow;
import dev.varve.e2e.simulation.script.Days;
import dev.varve.e2e.simulation.script.ScriptEntity;
import dev.varve.e2e.simulation.script.ScriptImport;
import dev.varve.e2e.simulation.script.ScriptModel;
import dev.varve.e2e.simulation.script.ScriptStep;
import dev.varve.e2e.simulation.script.ScriptType;
import dev.varve.events.RawRecord;
import dev.varve.fold.refold.RefoldLimits;
import dev.varve.mapping.reading.ReadingImport;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.error.Refusal;
import dev.varve.modelservice.search.RowQuery;
import dev.varve.protocol.message.LoadLog;
import dev.varve.protocol.message.Task;
import dev.varve.protocol.message.Upload;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.neo4j.driver.Result;

/**
 * Plays steps on the services' classes and a real PostgreSQL, one transaction at a time. A seed decides the batch sizes, the
 * order of the steps that race, and how long staged batches wait for their load and changes for their readers.
 */
public final class DatabaseDriver implements Driver {
    /** A reader of a reader may catch up twice, and an erasure makes each wait a turn. */
    private static final int MOST_TURNS = 20;

    private final Dice dice;
    private final int rowsPerBatch;
    private final RefoldLimits limits;
    private final Services services;
    private final ResultViews views;

    /** The job id of each load and correction, by its number in the script. */
    private final Map<Integer, Long> jobs = new HashMap<>();

    public DatabaseDriver(long seed) {
        // The script's dice have the same seed, and must not roll the same numbers.
        dice = new Dice(~seed);
        RefoldLimits usual = RefoldLimits.DEFAULT;
        rowsPerBatch = dice.oneOf(List.of(1, 7, usual.keys()));
        limits = new RefoldLimits(
                dice.oneOf(List.of(7, usual.keys())),
                usual.observationBytes(),
                usual.windowBytes(),
                dice.oneOf(List.of(1, usual.checkpointAfter())));
        services = new Services(rowsPerBatch, limits);
        views = new ResultViews(services.jdbi());
    }

    @Override
    public List<Result> take(List<ScriptStep> round, ScriptModel model) {
        Result[] results = new Result[round.size()];
        for (int step : dice.shuffled(IntStream.range(0, round.size()).boxed().toList())) {
            results[step] = take(round.get(step), model);
            if (round.size() > 1 && dice.percent(30)) {
                catchUpOnce();
            }
        }
        int turns = 0;
        do {
            assertThat(++turns)
                    .as("the turns that the readers take to catch up")
                    .isLessThan(MOST_TURNS);
            dice.shuffled(services.model().entities()).forEach(services::loadStaged);
        } while (catchUpOnce());
        return List.of(results);
    }

    @Override
    public Map<String, Map<Long, List<ActualRow>>> tables(ScriptModel model) {
        return views.read(model);
    }

    @Override
    public Map<String, Changes> changes(ScriptModel model) {
        return views.changes(model);
    }

    @Override
    public Map<String, Set<@Nullable Long>> rejectedKeys(ScriptModel model) {
        return views.rejectedKeys(model);
    }

    @Override
    public Instant now() {
        return views.now();
    }

    @Override
    public List<Map<String, @Nullable String>> rowsAsKnown(String slug, LocalDateTime at, Instant knownAt) {
        return services.rows(
                services.model().entity(slug).orElseThrow(),
                new RowQuery(ScriptType.spell(at), knownAt.toString(), false, "", List.of()));
    }

    @Override
    public void finish(ScriptModel model) {
        for (Entity entity : services.model().entities()) {
            assertThat(services.check(entity).differences())
                    .as("what a check of %s finds", entity.slug())
                    .isEmpty();
        }
    }

    @Override
    public void close() {
        services.close();
    }

    @Override
    public String toString() {
        return rowsPerBatch + " rows a batch, " + limits;
    }

    /** Gives each reader that is due one catch-up, in any order. False if none was due. */
    private boolean catchUpOnce() {
        List<ReadingImport> due = services.dueReadings();
        for (ReadingImport reading : dice.shuffled(due)) {
            services.catchUp(reading);
            mayLoad(reading.entity());
        }
        return !due.isEmpty();
    }

    private void mayLoad(Entity entity) {
        if (dice.percent(60)) {
            services.loadStaged(entity);
        }
    }

    private Result take(ScriptStep step, ScriptModel model) {
        if (step instanceof ScriptStep.Apply apply) {
            return Result.withoutJob(services.apply(apply.model().file(EnumSet.allOf(ScriptImport.class))));
        }
        if (step instanceof ScriptStep.RemoveImport removal) {
            return Result.withoutJob(services.apply(model.file(removal.remaining())));
        }
        if (step instanceof ScriptStep.Events events) {
            Entity entity = entity(model, events.entity());
            List<RawRecord> records =
                    Lists.transform(SourceFormats.records(events), record -> SourceFormats.raw(record, events));
            Unchecked.run(() -> services.topic(entity).stage(records, () -> mayLoad(entity)));
            return Result.withoutJob(false);
        }
        try {
            LoadLog log = step instanceof ScriptStep.DryRun dry
                    ? job(dry.step(), model, true)
                    : job((ScriptStep.Job) step, model, false);
            if (step instanceof ScriptStep.Undoable undoable) {
                jobs.put(undoable.number(), log.job());
            }
            return Result.ofJob(log.job(), new Counts(log.inserted(), log.updated(), log.removed(), log.keyChanges()));
        } catch (Refusal e) {
            return Result.refused(e.getMessage());
        }
    }

    private LoadLog job(ScriptStep.Job step, ScriptModel model, boolean dryRun) {
        Entity entity = entity(model, step.entity());
        ScriptEntity scripted = model.entity(step.entity());
        if (step instanceof ScriptStep.Undo undo) {
            return services.undo(entity, jobs.getOrDefault(undo.target().number(), 0L), dryRun);
        }
        if (step instanceof ScriptStep.Forget forget) {
            return services.forget(entity, Long.toString(forget.key()), dryRun);
        }
        if (step instanceof ScriptStep.Correct correct) {
            return services.correct(entity, SourceFormats.task(correct, scripted, entity), dryRun);
        }
        ScriptStep.Load load = (ScriptStep.Load) step;
        Task.LoadFile task = new Task.LoadFile(
                Iterables.find(
                                entity.imports(),
                                anImport ->
                                        anImport.name().equals(load.anImport().word()))
                        .id(),
                new Upload(0, "simulated.csv", 0),
                Map.of(),
                Days.instant(load.day()),
                Import.Mode.valueOf(load.mode().name()),
                load.clear(),
                false,
                true);
        return services.load(entity, task, SourceFormats.csv(load, scripted), dryRun);
    }

    private Entity entity(ScriptModel model, String name) {
        return services.model().entity(model.slug(name)).orElseThrow();
    }
}
