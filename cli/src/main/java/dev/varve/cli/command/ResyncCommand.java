package dev.varve.cli.command;

import dev.varve.cli.client.ApiClient;
import dev.varve.cli.client.CommandContext;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code varve resync}: follows the job that reads an entity's captured tables again. */
@Command(
        header = "Read captured tables again, and mend what differs.",
        description =
                "Says how many keys it had to change; 0 proves that Varve agrees with the source. It fails if rows"
                        + " of the source are rejected.",
        footer = "  varve resync customer")
final class ResyncCommand extends ApiCommand {
    @Parameters(paramLabel = "ENTITY", description = "Its slug.")
    String entity = "";

    @Override
    public boolean run(CommandContext context) {
        return context.runJob(ApiClient.path("entities", entity, "resync"), Map.of());
    }
}
