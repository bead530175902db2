package dev.varve.e2e.simulation.script;

import dev.varve.e2e.harness.Dice;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Generates the steps of a simulation. The same arguments always give the same steps. */
public final class Script {
    private final Dice dice;
    private final ModelGenerator models;
    private final Map<String, DataGenerator> sources = new HashMap<>();
    private final List<ScriptStep.Load> undoable = new ArrayList<>();

    /** The entity that gets most of the full exports, so that its chain of exports grows long. */
    private final String busiest;

    /** Every fourth seed has long runs of that entity's events, since only those are folded from checkpoints. */
    private final boolean mostlyEvents;

    private ScriptModel model;
    private int today = 3;
    private int loads;

    private Script(long seed, String prefix, int lastKey) {
        dice = new Dice(seed);
        models = new ModelGenerator(dice);
        model = models.first(prefix);
        mostlyEvents = seed % 4 == 0;
        busiest = dice.oneOf(ScriptModel.NAMES);
        ScriptModel.NAMES.forEach(name -> sources.put(name, new DataGenerator(dice, name, lastKey)));
    }

    /**
     * Each round is one step, or several to take at the same time. The first round applies a model, and the last removes
     * an import.
     *
     * @param prefix starts the name of each entity
     * @param lastKey full exports have the keys from 0 to this one
     */
    public static List<List<ScriptStep>> of(long seed, int rounds, String prefix, int lastKey) {
        Script script = new Script(seed, prefix, lastKey);
        List<List<ScriptStep>> all = new ArrayList<>();
        all.add(List.of(new ScriptStep.Apply(script.model.toString(), script.model)));
        while (all.size() <= rounds) {
            all.add(script.nextRound());
        }
        all.add(List.of(new ScriptStep.RemoveImport(script.dice.oneOf(List.of(ScriptImport.FULL, ScriptImport.PART)))));
        return all;
    }

    private List<ScriptStep> nextRound() {
        if (mostlyEvents && dice.percent(80)) {
            today += dice.between(0, 4);
            return List.of(events(busiest));
        }
        today += dice.between(0, 1);
        List<ScriptStep> round = dice.percent(20) ? race() : List.of(loneStep());
        for (ScriptStep step : round) {
            if (step instanceof ScriptStep.Load load) {
                undoable.add(load);
            } else if (step instanceof ScriptStep.Apply apply) {
                model = apply.model();
            }
        }
        return round;
    }

    private ScriptStep loneStep() {
        int roll = dice.between(1, 100);
        if (roll <= 10) {
            return models.changeOfTables(model);
        }
        if (roll <= 18) {
            return models.changeOfImports(model);
        }
        return roll <= 40 ? events(dice.oneOf(ScriptModel.NAMES)) : job();
    }

    private List<ScriptStep> race() {
        List<ScriptStep> steps = new ArrayList<>();
        for (int jobs = dice.between(2, 4); jobs > 0; jobs--) {
            steps.add(job());
        }
        ScriptModel.NAMES.stream().filter(unused -> dice.percent(40)).forEach(name -> steps.add(events(name)));
        if (dice.percent(35)) {
            steps.add(models.changeOfTables(model));
        }
        return steps;
    }

    private ScriptStep events(String name) {
        return sources.get(name).events(model.entity(name), today);
    }

    private ScriptStep job() {
        ScriptStep step = !undoable.isEmpty() && dice.percent(20) ? undo() : load();
        return dice.percent(10) ? new ScriptStep.DryRun(step) : step;
    }

    private ScriptStep undo() {
        ScriptStep.Load load = dice.oneOf(undoable);
        undoable.remove(load);
        return new ScriptStep.Undo(load);
    }

    private ScriptStep load() {
        loads++;
        boolean export = dice.percent(45);
        String name = export && dice.percent(70) ? busiest : dice.oneOf(ScriptModel.NAMES);
        int day = dice.percent(export ? 20 : 40) ? dice.between(0, today) : today;
        return export
                ? sources.get(name).export(loads, model.entity(name), day)
                : sources.get(name).smallFile(loads, model.entity(name), day);
    }
}
