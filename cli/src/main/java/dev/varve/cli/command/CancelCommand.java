package dev.varve.cli.command;

import dev.varve.cli.client.ApiClient;
import dev.varve.cli.client.CommandContext;
import dev.varve.protocol.api.Job;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code varve cancel}: ends a job that has not committed. */
@Command(
        header = "End a job as if it had never run.",
        description =
                "Answers at once, and works until the job's load or migration commits. Exits with 1 if it is too late.",
        footer = "  varve cancel 17")
final class CancelCommand extends ApiCommand {
    @Parameters(paramLabel = "ID", description = "As `varve jobs` shows it.")
    long id;

    @Override
    public boolean run(CommandContext context) {
        Job job = context.follow(context.api().post(ApiClient.path("jobs", id, "cancel"), Map.of(), Job.class));
        context.showIfJson(job);
        return true;
    }
}
