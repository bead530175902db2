package dev.varve.protocol.api;

import dev.varve.model.plan.PlannedChange;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What applying model files would change, or is changing.
 *
 * @param version the model version that the changes start from
 * @param sql the statements of the migration
 * @param job the job that makes the changes; null for {@code varve plan}, and if there are no changes
 */
public record PlanReport(
        int version,
        List<PlannedChange> changes,
        List<String> warnings,
        List<String> sql,
        @Nullable Job job) {}
