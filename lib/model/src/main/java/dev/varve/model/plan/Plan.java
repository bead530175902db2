package dev.varve.model.plan;

import dev.varve.model.Model;
import java.util.List;

/**
 * A valid next model and how it differs from the current one. If there are no changes, there is nothing to apply.
 *
 * @param next has the next version number; its new imports from topics or a database have no job yet
 */
public record Plan(Model next, List<PlannedChange> changes, List<String> warnings) {
    public boolean needsForce() {
        return changes.stream().anyMatch(PlannedChange::needsForce);
    }
}
