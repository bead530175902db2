package dev.varve.cli.command;

import dev.varve.cli.client.ApiClient;
import dev.varve.cli.client.CommandContext;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code varve pause}: follows the job that pauses an entity's streams. */
@Command(
        header = "Stop reading an entity's streams.",
        description = "Events wait in their topics, for as long as those keep them.",
        footer = "  varve pause customer")
final class PauseCommand extends ApiCommand {
    @Parameters(paramLabel = "ENTITY", description = "Its slug.")
    String entity = "";

    @Override
    public boolean run(CommandContext context) {
        return context.runJob(ApiClient.path("entities", entity, "pause"), Map.of());
    }
}
