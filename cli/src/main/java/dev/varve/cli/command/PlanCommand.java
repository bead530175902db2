package dev.varve.cli.command;

import dev.varve.cli.client.CommandContext;
import dev.varve.cli.client.ModelFiles;
import dev.varve.cli.output.PlanText;
import dev.varve.protocol.api.PlanReport;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code varve plan}: prints what applying model files would change. */
@Command(
        header = "Show what applying a model would change.",
        description = "Shows each change, what it does to stored history, and the SQL. Changes nothing.",
        footer = "  varve plan model.yaml")
final class PlanCommand extends ApiCommand {
    @Parameters(paramLabel = "PATH", description = "A YAML file, or a folder of them.")
    Path path = Path.of("");

    @Override
    public boolean run(CommandContext context) {
        var request = ModelFiles.read(path, context.environment(), false);
        PlanReport plan = context.api().post("/model/plan", request, PlanReport.class);
        context.show(plan, () -> PlanText.printWithSql(plan, context.terminal()));
        plan.warnings().forEach(context.terminal()::warn);
        return true;
    }
}
