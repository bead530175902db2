package dev.varve.e2e.simulation.script;

import dev.varve.e2e.harness.Dice;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Generates the steps of a simulation. The same arguments always give the same steps. */
public final class Script {
    private final Dice dice;
    private final Bounds bounds;
    private final ModelGenerator models;
    private final Map<String, DataGenerator> sources = new HashMap<>();
    private final List<ScriptStep.Undoable> undoable = new ArrayList<>();

    /** The entity that gets most of the full exports, so that its chain of exports grows long. */
    private final String busiest;

    /** Every fourth seed has long runs of that entity's events, since only those are folded from checkpoints. */
    private final boolean mostlyEvents;

    /** How many layers of readers the model is to have. */
    private final int layers;

    private final List<List<ScriptStep>> rounds = new ArrayList<>();

    /** By round, the model after it. */
    private final List<ScriptModel> pastModels = new ArrayList<>();

    private ScriptModel model;
    private int today = 3;
    private int jobs;

    /**
     * What a driver can take.
     *
     * @param lastKey full exports have the keys from 0 to this one
     * @param partialUnderFilter whether the events of an entity with a filter may leave columns out, as the others do
     */
    public record Bounds(int lastKey, boolean partialUnderFilter) {}

    private Script(long seed, String prefix, Bounds bounds) {
        this.bounds = bounds;
        dice = new Dice(seed);
        models = new ModelGenerator(dice);
        model = models.first(prefix);
        mostlyEvents = seed % 4 == 0;
        layers = mostlyEvents ? dice.between(0, 1) : 2;
        while (model.readers().size() < layers && dice.percent(70)) {
            model = models.newReader(model).model();
        }
        busiest = dice.oneOf(ScriptModel.NAMES);
    }

    /**
     * Each round is one step, or several to take at the same time. The first round applies a model, and the last removes
     * an import. The rounds that only read come on top of the given number.
     *
     * @param prefix starts the name of each entity
     */
    public static List<List<ScriptStep>> of(long seed, int rounds, String prefix, Bounds bounds) {
        Script script = new Script(seed, prefix, bounds);
        script.add(List.of(new ScriptStep.Apply(script.model.toString(), script.model)));
        for (int round = 0; round < rounds; round++) {
            script.add(script.nextRound());
            if (script.dice.percent(30)) {
                script.add(List.of(script.readAsKnown()));
            }
        }
        script.add(
                List.of(new ScriptStep.RemoveImport(script.dice.oneOf(List.of(ScriptImport.FULL, ScriptImport.PART)))));
        return script.rounds;
    }

    private void add(List<ScriptStep> round) {
        for (ScriptStep step : round) {
            if (step instanceof ScriptStep.Undoable job) {
                undoable.add(job);
            } else if (step instanceof ScriptStep.Apply apply) {
                model = apply.model();
            }
        }
        rounds.add(round);
        pastModels.add(model);
    }

    private ScriptStep readAsKnown() {
        int round = dice.between(0, rounds.size() - 1);
        return new ScriptStep.ReadAsKnown(
                dice.oneOf(pastModels.get(round).entities()).name(), dice.between(-2, today + 2), round);
    }

    private List<ScriptStep> nextRound() {
        if (mostlyEvents && dice.percent(80)) {
            today += dice.between(0, 4);
            return List.of(events(busiest));
        }
        today += dice.between(0, 1);
        if (model.readers().size() < layers && dice.percent(20)) {
            return List.of(models.newReader(model));
        }
        return dice.percent(20) ? race() : List.of(loneStep());
    }

    private ScriptStep loneStep() {
        int roll = dice.between(1, 100);
        if (roll <= 10) {
            return models.changeOfTables(model);
        }
        if (roll <= 18) {
            return models.changeOfImports(model);
        }
        if (roll <= 26 && !model.readers().isEmpty()) {
            return models.changeOfReading(model);
        }
        return roll <= 45 ? events(dice.oneOf(ScriptModel.NAMES)) : job();
    }

    private List<ScriptStep> race() {
        List<ScriptStep> steps = new ArrayList<>();
        for (int left = dice.between(2, 4); left > 0; left--) {
            steps.add(job());
        }
        ScriptModel.NAMES.stream().filter(unused -> dice.percent(40)).forEach(name -> steps.add(events(name)));
        // A correction would be refused if its property's name or SCD type changed first.
        if (dice.percent(35) && steps.stream().noneMatch(Script::corrects)) {
            steps.add(models.changeOfTables(model));
        }
        return steps;
    }

    private static boolean corrects(ScriptStep step) {
        return (step instanceof ScriptStep.DryRun dry ? dry.step() : step) instanceof ScriptStep.Correct;
    }

    private ScriptStep events(String name) {
        return source(name).events(model.entity(name), today);
    }

    private ScriptStep job() {
        jobs++;
        int roll = dice.between(1, 100);
        ScriptStep.Job job;
        if (roll <= 20 && !undoable.isEmpty()) {
            job = new ScriptStep.Undo(undoable.remove(dice.between(0, undoable.size() - 1)));
        } else if (roll <= 42 && jobs > 3) {
            job = correction();
        } else if (roll <= 46 && jobs > 6) {
            job = new ScriptStep.Forget(dice.oneOf(ScriptModel.NAMES), dice.between(0, DataGenerator.BUSY_KEYS));
        } else {
            job = load();
        }
        return dice.percent(10) ? new ScriptStep.DryRun(job) : job;
    }

    private ScriptStep.Job correction() {
        ScriptEntity entity = dice.percent(40) ? model.entity(busiest) : dice.oneOf(model.entities());
        return source(entity.name()).correction(jobs, entity, today);
    }

    private DataGenerator source(String name) {
        return sources.computeIfAbsent(name, unused -> new DataGenerator(dice, name, bounds));
    }

    private ScriptStep.Job load() {
        boolean export = dice.percent(45);
        String name = export && dice.percent(70) ? busiest : dice.oneOf(ScriptModel.NAMES);
        int day = dice.percent(export ? 20 : 40) ? dice.between(0, today) : today;
        return export
                ? source(name).export(jobs, model.entity(name), day)
                : source(name).smallFile(jobs, model.entity(name), day);
    }
}
