package dev.varve.cli.command;

import dev.varve.cli.client.ApiClient;
import dev.varve.cli.client.CommandContext;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code varve pause}: follows the job that pauses an entity's streams. */
@Command(
        header = "Stop reading an entity's streams.",
        description =
                "Events wait in their topics, for as long as those keep them. An import that reads entities catches up later.",
        footer = "  varve pause customer")
final class PauseCommand extends ApiCommand {
    @Parameters(paramLabel = "ENTITY", description = "Its slug.")
    String entity = "";

    @Option(names = "--import", paramLabel = "NAME", description = "Only this import's stream (default: all).")
    @Nullable
    String importName;

    @Override
    public boolean run(CommandContext context) {
        String query = importName == null ? "" : ApiClient.query(Map.of("import", importName));
        return context.runJob(ApiClient.path("entities", entity, "pause") + query, Map.of());
    }
}
