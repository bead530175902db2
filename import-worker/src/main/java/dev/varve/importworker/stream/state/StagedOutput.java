package dev.varve.importworker.stream.state;

import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.Truncation;
import dev.varve.importworker.staging.Rejects;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * What some events add to staging, gathered while they are worked on.
 *
 * @param withdrawn where earlier rejects and rule errors no longer hold
 * @param warnings of what has happened, which stay on the job
 * @param stateWarnings those that {@link StateWarningTable} has raised
 */
public record StagedOutput(
        List<Observation> observations,
        List<Truncation> truncations,
        List<Rejects.Reject> rejects,
        List<Rejects.Broken> ruleErrors,
        List<Place> withdrawn,
        Set<String> warnings,
        Set<String> stateWarnings) {

    /** The position of a reject or a rule error, and the lane of its event. */
    public record Place(int lane, String position) {}

    public StagedOutput() {
        this(
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new LinkedHashSet<>(),
                new LinkedHashSet<>());
    }

    public boolean isEmpty() {
        return observations.isEmpty()
                && truncations.isEmpty()
                && rejects.isEmpty()
                && ruleErrors.isEmpty()
                && withdrawn.isEmpty()
                && warnings.isEmpty()
                && stateWarnings.isEmpty();
    }
}
