package dev.varve.e2e.simulation.oracle;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import dev.varve.e2e.simulation.script.ScriptImport;
import dev.varve.e2e.simulation.script.ScriptModel;
import dev.varve.e2e.simulation.script.ScriptStep;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Everything that the sources and the users have said so far, and the present model. It is the oracle's whole input.
 *
 * @param jobs the loads and corrections that are not undone, by job id
 * @param events in the order of their offsets
 * @param removed the import that has left the model, if any
 */
public record SourceHistory(
        ScriptModel model,
        Map<Long, ScriptStep.Undoable> jobs,
        List<ScriptStep.Events> events,
        Set<ScriptStep.Forget> erasures,
        @Nullable ScriptImport removed) {
    public static SourceHistory nothing(ScriptModel model) {
        return new SourceHistory(model, Map.of(), List.of(), Set.of(), null);
    }

    /** Adds a step. {@code job} is its id: of two files with the same time, or two corrections, the higher id counts later. */
    public SourceHistory after(ScriptStep step, long job) {
        Map<Long, ScriptStep.Undoable> standing = new TreeMap<>(jobs);
        List<ScriptStep.Events> delivered = new ArrayList<>(events);
        Set<ScriptStep.Forget> erased = new HashSet<>(erasures);
        if (step instanceof ScriptStep.Undoable undoable) {
            standing.put(job, undoable);
        } else if (step instanceof ScriptStep.Undo undo) {
            standing.values().remove(undo.target());
        } else if (step instanceof ScriptStep.Events more) {
            delivered.add(more);
        } else if (step instanceof ScriptStep.Forget forget) {
            erased.add(forget);
        }
        return new SourceHistory(
                step instanceof ScriptStep.Apply apply ? apply.model() : model,
                standing,
                delivered,
                erased,
                step instanceof ScriptStep.RemoveImport removal ? removal.anImport() : removed);
    }

    /** This history without the keys that a later one has forgotten. */
    public SourceHistory withErasuresOf(SourceHistory later) {
        return new SourceHistory(model, jobs, events, later.erasures, removed);
    }

    /** The entity's loads by job id, the earliest first. */
    Map<Long, ScriptStep.Load> files(String entity) {
        Map<Long, ScriptStep.Load> files = new LinkedHashMap<>();
        jobs.forEach((id, job) -> {
            if (job instanceof ScriptStep.Load load && load.entity().equals(entity)) {
                files.put(id, load);
            }
        });
        return files;
    }

    /** The earliest job first. */
    List<ScriptStep.Correct> corrections(String entity, long key) {
        return Streams.stream(Iterables.filter(jobs.values(), ScriptStep.Correct.class))
                .filter(correction -> correction.entity().equals(entity) && correction.key() == key)
                .toList();
    }

    /** The entity's keys that any file or event names, and that are not forgotten. */
    Set<Long> keys(String entity) {
        Set<Long> keys = new TreeSet<>();
        files(entity).values().forEach(load -> load.lines().forEach(line -> keys.add(line.key())));
        events.stream()
                .filter(some -> some.entity().equals(entity))
                .flatMap(some -> some.changes().stream())
                .filter(change -> change.operation() != ScriptStep.Operation.TRUNCATE)
                .forEach(change -> keys.add(change.key()));
        keys.removeIf(key -> erasures.contains(new ScriptStep.Forget(entity, key)));
        return keys;
    }
}
