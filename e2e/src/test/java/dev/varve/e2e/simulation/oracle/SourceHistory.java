package dev.varve.e2e.simulation.oracle;

import dev.varve.e2e.simulation.script.ScriptImport;
import dev.varve.e2e.simulation.script.ScriptModel;
import dev.varve.e2e.simulation.script.ScriptStep;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Everything that the sources have said so far, and the present model. It is the oracle's whole input.
 *
 * @param files the loads that are not undone, by job id
 * @param events in the order of their offsets
 * @param removed the import that has left the model, if any
 */
public record SourceHistory(
        ScriptModel model,
        Map<Long, ScriptStep.Load> files,
        List<ScriptStep.Events> events,
        @Nullable ScriptImport removed) {
    public static SourceHistory nothing(ScriptModel model) {
        return new SourceHistory(model, Map.of(), List.of(), null);
    }

    /** Adds a step. {@code job} is the id of a load: of two files with the same time, the higher id counts later. */
    public SourceHistory after(ScriptStep step, long job) {
        Map<Long, ScriptStep.Load> standing = new TreeMap<>(files);
        List<ScriptStep.Events> delivered = new ArrayList<>(events);
        if (step instanceof ScriptStep.Load load) {
            standing.put(job, load);
        } else if (step instanceof ScriptStep.Undo undo) {
            standing.values().remove(undo.load());
        } else if (step instanceof ScriptStep.Events more) {
            delivered.add(more);
        }
        return new SourceHistory(
                step instanceof ScriptStep.Apply apply ? apply.model() : model,
                standing,
                delivered,
                step instanceof ScriptStep.RemoveImport removal ? removal.anImport() : removed);
    }

    /** The entity's keys that any file or event names. */
    Set<Long> keys(String entity) {
        Set<Long> keys = new TreeSet<>();
        files.values().stream()
                .filter(load -> load.entity().equals(entity))
                .forEach(load -> load.lines().forEach(line -> keys.add(line.key())));
        events.stream()
                .filter(some -> some.entity().equals(entity))
                .flatMap(some -> some.changes().stream())
                .filter(change -> change.operation() != ScriptStep.Operation.TRUNCATE)
                .forEach(change -> keys.add(change.key()));
        return keys;
    }
}
