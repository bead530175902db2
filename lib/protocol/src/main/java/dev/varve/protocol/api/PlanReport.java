package dev.varve.protocol.api;

import dev.varve.model.plan.PlannedChange;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What applying would change.
 *
 * @param version of the model that the changes start from
 * @param job that makes the changes; null for a mere plan, and where there are none
 */
public record PlanReport(
        int version,
        List<PlannedChange> changes,
        List<String> warnings,
        List<String> sql,
        @Nullable Job job) {}
