package dev.varve.cli;

import dev.varve.protocol.api.PlanReport;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        header = "Create or update what model files name.",
        description =
                "Leaves the rest of the model alone, and returns when the tables are migrated. $${NAME} in a file is filled in from the environment.",
        footer = {"  varve apply model.yaml", "  DB_HOST=db.test varve apply models/"})
final class Apply extends Verb {
    @Parameters(paramLabel = "PATH", description = "A YAML file, or a folder of them.")
    Path path = Path.of("");

    @Option(names = "--force", description = "Also make changes that lose data or surrogate keys, or split histories.")
    boolean force;

    @Override
    boolean run(Session session) {
        var request = ModelFiles.read(path, session.environment(), force);
        return PlanText.follow(session.api().post("/model/apply", request, PlanReport.class), session);
    }
}
