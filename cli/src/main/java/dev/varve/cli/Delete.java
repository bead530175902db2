package dev.varve.cli;

import dev.varve.protocol.api.PlanReport;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        header = "Delete an entity with its tables and its history.",
        description = "Refused while a relationship refers to the entity.",
        footer = "  varve delete customer --force")
final class Delete extends Verb {
    @Parameters(paramLabel = "ENTITY", description = "Its slug.")
    String entity = "";

    @Option(names = "--force", description = "Also if it has imports or rows.")
    boolean force;

    @Override
    boolean run(Session session) {
        String path = Api.path("entities", entity) + Api.query(Map.of("force", force));
        return PlanText.follow(session.api().delete(path, PlanReport.class), session);
    }
}
