package dev.varve.e2e.simulation.inprocess;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.varve.e2e.harness.Dice;
import dev.varve.e2e.harness.TopicRecord;
import dev.varve.e2e.simulation.driver.Driver;
import dev.varve.e2e.simulation.driver.SourceFormats;
import dev.varve.e2e.simulation.oracle.ActualRow;
import dev.varve.e2e.simulation.script.Days;
import dev.varve.e2e.simulation.script.ScriptEntity;
import dev.varve.e2e.simulation.script.ScriptImport;
import dev.varve.e2e.simulation.script.ScriptModel;
import dev.varve.e2e.simulation.script.ScriptStep;
import dev.varve.e2e.simulation.script.ScriptType;
import dev.varve.fold.observation.PeriodCorrection;
import dev.varve.fold.observation.RowLayout;
import dev.varve.fold.refold.LoadFindings;
import dev.varve.fold.refold.RefoldLimits;
import dev.varve.mapping.reading.ReadingImport;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Model;
import dev.varve.model.Property;
import dev.varve.model.file.ModelFile;
import dev.varve.model.plan.ImportPast;
import dev.varve.model.plan.Plan;
import dev.varve.model.plan.Planner;
import dev.varve.model.plan.StagedKeys;
import dev.varve.model.retype.StagedValues;
import dev.varve.model.value.Times;
import dev.varve.model.value.ValueText;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Plays steps on the product's code in this thread, with staging and the tables in memory. A seed decides the batch
 * sizes, the order of the steps that race, and how long staged events wait for their load and changes for their readers.
 */
public final class InProcessDriver implements Driver {
    /** A server chains exports from 100 rows on. With this bound instead, a script needs few keys. */
    public static final int LEAST_CHAINED_ROWS = 8;

    private static final int LARGE = RefoldLimits.DEFAULT.keys();

    private final Dice dice;
    private final int rowsPerBatch;
    private final MemoryWarehouse warehouse;

    /** The job id of each load and correction, by its number in the script. */
    private final Map<Integer, Long> jobs = new HashMap<>();

    /** By the clock's time, the warehouse as it was then. */
    private final Map<Instant, Moment> past = new HashMap<>();

    /** By the slug of each reader. */
    private final Map<String, MemoryReading> readings = new HashMap<>();

    private long lastJob;

    private record Moment(Model model, Map<Integer, Long> loadedBatches) {}

    public InProcessDriver(long seed) {
        // The script's dice have the same seed, and must not roll the same numbers.
        dice = new Dice(~seed);
        rowsPerBatch = dice.oneOf(List.of(1, 7, LARGE));
        RefoldLimits usual = RefoldLimits.DEFAULT;
        // With 1 byte, every key is folded in windows. With 2,000, only those with about ten observations are.
        warehouse = new MemoryWarehouse(new RefoldLimits(
                dice.oneOf(List.of(1, 7, LARGE)),
                dice.oneOf(List.of(1L, 2_000L, usual.observationBytes(), usual.observationBytes())),
                dice.oneOf(List.of(1L, usual.windowBytes())),
                dice.oneOf(List.of(1, 7, usual.checkpointAfter()))));
    }

    @Override
    public List<Result> take(List<ScriptStep> round, ScriptModel model) {
        Result[] results = new Result[round.size()];
        for (int step : dice.shuffled(IntStream.range(0, round.size()).boxed().toList())) {
            results[step] = take(round.get(step), model);
            if (round.size() > 1 && dice.percent(30)) {
                dice.shuffled(ReadingImport.all(warehouse.model())).forEach(this::catchUp);
            }
        }
        dice.shuffled(warehouse.model().entities()).forEach(warehouse::loadEvents);
        for (ReadingImport reading : ReadingImport.all(warehouse.model())) {
            catchUp(reading);
            warehouse.loadEvents(reading.entity());
        }
        return List.of(results);
    }

    private void catchUp(ReadingImport reading) {
        readings.computeIfAbsent(reading.entity().slug(), slug -> new MemoryReading(warehouse, rowsPerBatch))
                .catchUp(reading);
        if (dice.percent(50)) {
            warehouse.loadEvents(reading.entity());
        }
    }

    @Override
    public Map<String, Map<Long, List<ActualRow>>> tables(ScriptModel model) {
        Map<String, Map<Long, List<ActualRow>>> tables = new HashMap<>();
        for (ScriptEntity entity : model.entities()) {
            tables.put(
                    entity.name(), warehouse.rows(entity(model, entity.name())).resultView());
        }
        return tables;
    }

    @Override
    public Map<String, Changes> changes(ScriptModel model) {
        return Maps.toMap(
                Lists.transform(model.entities(), ScriptEntity::name), name -> warehouse.changes(entity(model, name)));
    }

    @Override
    public Map<String, Set<@Nullable Long>> rejectedKeys(ScriptModel model) {
        Map<String, Set<@Nullable Long>> keys = Maps.toMap(
                Lists.transform(model.readers(), ScriptEntity::name),
                name -> readings.get(model.slug(name)).rejectedKeys());
        return Maps.filterValues(keys, some -> !some.isEmpty());
    }

    @Override
    public Instant now() {
        Instant now = Days.instant(Days.PRESENT).plusSeconds(past.size());
        past.put(now, new Moment(warehouse.model(), warehouse.loadedBatches()));
        return now;
    }

    @Override
    public List<Map<String, @Nullable String>> rowsAsKnown(String slug, LocalDateTime at, Instant knownAt) {
        Moment then = past.get(knownAt);
        Entity entity = then.model().entity(slug).orElseThrow();
        return warehouse
                .staging(entity)
                .rowsAt(entity, Times.micros(at), then.loadedBatches().getOrDefault(entity.id(), 0L));
    }

    @Override
    public boolean erasesInReaders() {
        return false;
    }

    /** Keys that are folded in windows are numbered after the others. */
    @Override
    public boolean numbersKeysInFileOrder() {
        return warehouse.limits().observationBytes() == RefoldLimits.DEFAULT.observationBytes();
    }

    @Override
    public void finish(ScriptModel model) {
        for (Entity entity : warehouse.model().entities()) {
            warehouse.staging(entity).stageCheck();
            assertThat(warehouse.loadJob(entity, true).differences())
                    .as("what a check of %s finds", entity.slug())
                    .isEmpty();
        }
    }

    @Override
    public String toString() {
        return rowsPerBatch + " rows a batch, " + warehouse.limits();
    }

    private Result take(ScriptStep step, ScriptModel model) {
        if (step instanceof ScriptStep.Apply apply) {
            return Result.withoutJob(apply(apply.model().file(EnumSet.allOf(ScriptImport.class))));
        }
        if (step instanceof ScriptStep.RemoveImport removal) {
            return Result.withoutJob(apply(model.file(removal.remaining())));
        }
        if (step instanceof ScriptStep.Events events) {
            stream(entity(model, events.entity()), events);
            return Result.withoutJob(false);
        }
        return step instanceof ScriptStep.DryRun dry
                ? job(dry.step(), model, true)
                : job((ScriptStep.Job) step, model, false);
    }

    /** Returns whether the change needed force. */
    private boolean apply(String modelFile) {
        Model current = warehouse.model();
        Plan plan = Planner.plan(current, List.of(new ModelFile("model.yaml", modelFile)), Map.of(), new ImportPast() {
            @Override
            public StagedKeys stagedKeys(Entity entity, Import anImport) {
                return warehouse.staging(entity).hasRowsOf(anImport) ? StagedKeys.PLAIN : StagedKeys.NONE;
            }

            @Override
            public StagedValues stagedValues(Entity entity, Property property) {
                return warehouse.staging(entity).values(entity, property);
            }
        });
        if (!plan.changes().isEmpty()) {
            warehouse.migrate(plan.next().withRemovalsSince(current, Days.instant(Days.PRESENT)));
        }
        return plan.needsForce();
    }

    private void stream(Entity entity, ScriptStep.Events step) {
        EventImport events = new EventImport(warehouse.model(), entity, warehouse.staging(entity));
        for (List<TopicRecord> batch : Lists.partition(SourceFormats.records(step), rowsPerBatch)) {
            events.stage(Lists.transform(batch, record -> SourceFormats.raw(record, step)));
            if (dice.percent(70)) {
                warehouse.loadEvents(entity);
            }
        }
    }

    private Result job(ScriptStep.Job step, ScriptModel model, boolean dryRun) {
        Entity entity = entity(model, step.entity());
        MemoryStaging staging = warehouse.staging(entity);
        lastJob++;
        if (step instanceof ScriptStep.Undo undo) {
            staging.stageUndo(jobs.get(undo.target().number()));
        } else if (step instanceof ScriptStep.Forget forget) {
            warehouse.loadEvents(entity);
            staging.stageErasure(Long.toString(forget.key()));
        } else if (step instanceof ScriptStep.Correct correct) {
            stage(correct, model.entity(step.entity()), entity);
        } else if (step instanceof ScriptStep.Load load) {
            new CsvImport(warehouse.model(), entity, load)
                    .stage(lastJob, SourceFormats.csv(load, model.entity(load.entity())), rowsPerBatch, staging);
        }
        if (step instanceof ScriptStep.Undoable undoable) {
            jobs.put(undoable.number(), lastJob);
        }
        LoadFindings did = warehouse.loadJob(entity, dryRun);
        return Result.ofJob(lastJob, new Counts(did.inserted(), did.updated(), did.removed(), did.keyChanges()));
    }

    /** A server refuses to correct a key that doesn't exist. Here the correction waits for its key, as after an undo. */
    private void stage(ScriptStep.Correct step, ScriptEntity scripted, Entity entity) {
        RowLayout layout = new RowLayout(entity);
        @Nullable String[] values = new String[layout.width()];
        Arrays.fill(values, ValueText.UNSTATED);
        step.values()
                .forEach((column, value) -> values[layout.slot(scripted.nameOf(column))] = ScriptType.canonical(value));
        PeriodCorrection correction = new PeriodCorrection(
                lastJob, Times.micros(Days.start(step.from())), Times.micros(Days.start(step.until())), values);
        warehouse.staging(entity).stageCorrection(Long.toString(step.key()), correction, layout);
    }

    private Entity entity(ScriptModel model, String name) {
        return warehouse.model().entity(model.slug(name)).orElseThrow();
    }
}
