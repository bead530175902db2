package dev.varve.e2e.simulation.oracle;

import dev.varve.e2e.simulation.script.ScriptImport;
import dev.varve.e2e.simulation.script.ScriptModel;
import dev.varve.e2e.simulation.script.ScriptStep;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * All that the sources have said, and the model to read it by.
 *
 * @param files the loads that stand, by job
 * @param feeds in the order of their offsets
 * @param removed the import that has left the model, if any
 */
public record SourceHistory(
        ScriptModel model,
        Map<Long, ScriptStep.Load> files,
        List<ScriptStep.Feed> feeds,
        @Nullable ScriptImport removed) {
    public static SourceHistory nothing(ScriptModel model) {
        return new SourceHistory(model, Map.of(), List.of(), null);
    }

    /** @param job that of a load, which decides between files of one instant */
    public SourceHistory after(ScriptStep step, long job) {
        Map<Long, ScriptStep.Load> standing = new TreeMap<>(files);
        List<ScriptStep.Feed> fed = new ArrayList<>(feeds);
        if (step instanceof ScriptStep.Load load) {
            standing.put(job, load);
        } else if (step instanceof ScriptStep.Undo undo) {
            standing.values().remove(undo.load());
        } else if (step instanceof ScriptStep.Feed feed) {
            fed.add(feed);
        }
        return new SourceHistory(
                step instanceof ScriptStep.Apply apply ? apply.model() : model,
                standing,
                fed,
                step instanceof ScriptStep.RemoveImport removal ? removal.source() : removed);
    }
}
