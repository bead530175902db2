package dev.varve.testing;

import dev.varve.model.Model;
import dev.varve.model.file.ModelFile;
import dev.varve.model.plan.Plan;
import dev.varve.model.plan.Planner;
import dev.varve.model.plan.StagedKeys;
import java.util.List;
import java.util.Map;

/** Makes models and plans for tests from the text of a model file. */
public final class TestModels {
    private TestModels() {}

    public static Model of(String yaml) {
        return plan(Model.EMPTY, yaml).next();
    }

    /** Plans as if every import of the current model had staged some history. */
    public static Plan plan(Model current, String yaml) {
        return Planner.plan(
                current,
                List.of(new ModelFile("model.yaml", yaml)),
                Map.of(),
                (entity, anImport) -> StagedKeys.RESPELLED);
    }
}
