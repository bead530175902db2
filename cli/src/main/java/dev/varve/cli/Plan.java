package dev.varve.cli;

import dev.varve.protocol.api.PlanReport;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        header = "Show what applying a model would change.",
        description = "Shows each change, what it does to stored history, and the SQL. Changes nothing.",
        footer = "  varve plan model.yaml")
final class Plan extends Verb {
    @Parameters(paramLabel = "PATH", description = "A YAML file, or a folder of them.")
    Path path = Path.of("");

    @Override
    boolean run(Session session) {
        var request = ModelFiles.read(path, session.environment(), false);
        PlanReport plan = session.api().post("/model/plan", request, PlanReport.class);
        session.show(plan, () -> PlanText.printWithSql(plan, session.terminal()));
        plan.warnings().forEach(session.terminal()::warn);
        return true;
    }
}
