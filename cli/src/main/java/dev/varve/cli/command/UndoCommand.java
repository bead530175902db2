package dev.varve.cli.command;

import dev.varve.cli.client.ApiClient;
import dev.varve.cli.client.CommandContext;
import dev.varve.protocol.api.Requests;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code varve undo}: follows the job that takes a file's job, or a correction, out of history. */
@Command(
        header = "Make history as if a load or a correct had never run.",
        description = "Names the surrogate keys that it removes, since tables outside Varve may hold them.",
        footer = "  varve undo 17 --dry-run")
final class UndoCommand extends ApiCommand {
    @Parameters(paramLabel = "ID", description = "Any load, adopt or correct that succeeded, not only the last.")
    long id;

    @Option(names = "--dry-run", description = "Count what would change, and change nothing.")
    boolean dryRun;

    @Override
    public boolean run(CommandContext context) {
        return context.runJob(ApiClient.path("jobs", id, "undo"), new Requests.Undo(dryRun));
    }
}
