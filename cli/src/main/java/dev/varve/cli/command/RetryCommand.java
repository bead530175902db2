package dev.varve.cli.command;

import dev.varve.cli.client.ApiClient;
import dev.varve.cli.client.CommandContext;
import dev.varve.protocol.api.Requests;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code varve retry}: follows the job that maps rejected events again. */
@Command(
        header = "Send rejected events through today's model.",
        description = "Those that pass take their place in history; the others stay rejected.",
        footer = "  varve apply model.yaml && varve retry customer")
final class RetryCommand extends ApiCommand {
    @Parameters(paramLabel = "ENTITY", description = "Its slug.")
    String entity = "";

    @Option(names = "--dry-run", description = "Count what would change, and change nothing.")
    boolean dryRun;

    @Override
    public boolean run(CommandContext context) {
        return context.runJob(ApiClient.path("entities", entity, "retry"), new Requests.Retry(dryRun));
    }
}
