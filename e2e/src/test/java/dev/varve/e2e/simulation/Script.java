package dev.varve.e2e.simulation;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The steps of a simulation, which depend on the seed alone. */
final class Script {
    private final Dice dice;
    private final Models models;
    private final Map<String, Sources> sources = new HashMap<>();
    private final List<Step.Load> undoable = new ArrayList<>();

    /** The entity that gets most exports, so that they make a long series. */
    private final String exported;

    private Model model;
    private int today = 3;
    private int loads;

    private Script(long seed, String prefix) {
        dice = new Dice(seed);
        models = new Models(dice);
        model = models.first(prefix);
        exported = dice.oneOf(Model.NAMES);
        Model.NAMES.forEach(name -> sources.put(name, new Sources(dice, name)));
    }

    /** Each round is one step, or several to take at the same time. The first applies a model, and the last removes an import. */
    static List<List<Step>> of(long seed, int rounds, String prefix) {
        Script script = new Script(seed, prefix);
        List<List<Step>> all = new ArrayList<>();
        all.add(List.of(new Step.Apply(script.model.toString(), script.model)));
        while (all.size() <= rounds) {
            all.add(script.nextRound());
        }
        all.add(List.of(new Step.RemoveImport(script.dice.oneOf(List.of(Import.FULL, Import.PART)))));
        return all;
    }

    private List<Step> nextRound() {
        today += dice.between(0, 1);
        List<Step> round = dice.percent(20) ? race() : List.of(loneStep());
        for (Step step : round) {
            if (step instanceof Step.Load load) {
                undoable.add(load);
            } else if (step instanceof Step.Apply apply) {
                model = apply.model();
            }
        }
        return round;
    }

    private Step loneStep() {
        int roll = dice.between(1, 100);
        if (roll <= 10) {
            return models.changeOfTables(model);
        }
        if (roll <= 18) {
            return models.changeOfImports(model);
        }
        return roll <= 40 ? feed(dice.oneOf(Model.NAMES)) : job();
    }

    private List<Step> race() {
        List<Step> steps = new ArrayList<>();
        for (int jobs = dice.between(2, 4); jobs > 0; jobs--) {
            steps.add(job());
        }
        Model.NAMES.stream().filter(unused -> dice.percent(40)).forEach(name -> steps.add(feed(name)));
        if (dice.percent(35)) {
            steps.add(models.changeOfTables(model));
        }
        return steps;
    }

    private Step feed(String name) {
        return sources.get(name).events(model.entity(name), today);
    }

    private Step job() {
        Step step = !undoable.isEmpty() && dice.percent(20) ? undo() : load();
        return dice.percent(10) ? new Step.DryRun(step) : step;
    }

    private Step undo() {
        Step.Load load = dice.oneOf(undoable);
        undoable.remove(load);
        return new Step.Undo(load);
    }

    private Step load() {
        loads++;
        boolean export = dice.percent(45);
        String name = export && dice.percent(70) ? exported : dice.oneOf(Model.NAMES);
        int day = dice.percent(export ? 20 : 40) ? dice.between(0, today) : today;
        return export
                ? sources.get(name).export(loads, model.entity(name), day)
                : sources.get(name).smallFile(loads, model.entity(name), day);
    }
}
