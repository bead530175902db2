package dev.varve.cli.command;

import dev.varve.cli.client.ApiClient;
import dev.varve.cli.client.CommandContext;
import dev.varve.protocol.api.PlanReport;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code varve delete}: deletes an entity, and follows the job that drops its tables. */
@Command(
        header = "Delete an entity with its tables and its history.",
        description = "Refused while a relationship refers to the entity, or another entity reads it.",
        footer = "  varve delete customer --force")
final class DeleteCommand extends ApiCommand {
    @Parameters(paramLabel = "ENTITY", description = "Its slug.")
    String entity = "";

    @Option(names = "--force", description = "Also if it has imports or rows.")
    boolean force;

    @Override
    public boolean run(CommandContext context) {
        String path = ApiClient.path("entities", entity) + ApiClient.query(Map.of("force", force));
        return context.finish(context.api().delete(path, PlanReport.class));
    }
}
