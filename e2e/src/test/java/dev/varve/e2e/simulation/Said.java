package dev.varve.e2e.simulation;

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
record Said(
        Model model,
        Map<Long, Step.Load> files,
        List<Step.Feed> feeds,
        @Nullable Import removed) {
    static Said nothing(Model model) {
        return new Said(model, Map.of(), List.of(), null);
    }

    /** @param job that of a load, which decides between files of one instant */
    Said after(Step step, long job) {
        Map<Long, Step.Load> standing = new TreeMap<>(files);
        List<Step.Feed> fed = new ArrayList<>(feeds);
        if (step instanceof Step.Load load) {
            standing.put(job, load);
        } else if (step instanceof Step.Undo undo) {
            standing.values().remove(undo.load());
        } else if (step instanceof Step.Feed feed) {
            fed.add(feed);
        }
        return new Said(
                step instanceof Step.Apply apply ? apply.model() : model,
                standing,
                fed,
                step instanceof Step.RemoveImport removal ? removal.source() : removed);
    }
}
