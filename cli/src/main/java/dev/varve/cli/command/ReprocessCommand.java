package dev.varve.cli.command;

import dev.varve.cli.client.ApiClient;
import dev.varve.cli.client.CommandContext;
import dev.varve.protocol.api.Requests;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code varve reprocess}: follows the job that reads an entity's topics again. */
@Command(
        header = "Read an entity's topics again, through today's model.",
        description =
                "Goes as far back as the topics reach, and keeps older history. Names the surrogate keys that it removes.",
        footer = "  varve reprocess customer --since 2026-10-01 --dry-run")
final class ReprocessCommand extends ApiCommand {
    @Parameters(paramLabel = "ENTITY", description = "Its slug.")
    String entity = "";

    @Option(names = "--since", paramLabel = "TIME", description = "Only the events from this time on, in ISO form.")
    @Nullable
    String since;

    @Option(
            names = "--respell",
            description = "Instead, change what the first release captured over to today's rules: char(n) without"
                    + " padding, and joins by the source's collation.")
    boolean respell;

    @Option(
            names = "--clears",
            description = "Instead, take back the deletes that the first release made of keys which another import's"
                    + " full export still listed.")
    boolean clears;

    @Option(names = "--dry-run", description = "Count what would change, and change nothing.")
    boolean dryRun;

    @Override
    public boolean run(CommandContext context) {
        var request = new Requests.Reprocess(since, respell, clears, dryRun);
        return context.runJob(ApiClient.path("entities", entity, "reprocess"), request);
    }
}
