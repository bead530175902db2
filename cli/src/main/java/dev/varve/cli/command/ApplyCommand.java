package dev.varve.cli.command;

import dev.varve.cli.client.CommandContext;
import dev.varve.cli.client.ModelFiles;
import dev.varve.protocol.api.PlanReport;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code varve apply}: sends model files, and follows the job that migrates the tables. */
@Command(
        header = "Create or update what model files name.",
        description =
                "Leaves the rest of the model alone, and returns when the tables are migrated. $${NAME} in a file is filled in from the environment.",
        footer = {"  varve apply model.yaml", "  DB_HOST=db.test varve apply models/"})
final class ApplyCommand extends ApiCommand {
    @Parameters(paramLabel = "PATH", description = "A YAML file, or a folder of them.")
    Path path = Path.of("");

    @Option(names = "--force", description = "Also make changes that lose data or surrogate keys, or split histories.")
    boolean force;

    @Override
    public boolean run(CommandContext context) {
        var request = ModelFiles.read(path, context.environment(), force);
        return context.finish(context.api().post("/model/apply", request, PlanReport.class));
    }
}
