package dev.varve.cli.command;

import dev.varve.cli.client.ApiClient;
import dev.varve.cli.client.CommandContext;
import dev.varve.protocol.api.Requests;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code varve forget}: follows the job that erases a key. */
@Command(
        header = "Erase a key everywhere, for good.",
        description = "Replays of older events and files won't bring it back. Says what it can't reach.",
        footer = "  varve forget customer 42")
final class ForgetCommand extends ApiCommand {
    @Parameters(index = "0", paramLabel = "ENTITY", description = "Its slug.")
    String entity = "";

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "KEY",
            description = "A value for each part of one business key.")
    List<String> key = new ArrayList<>();

    @Option(names = "--dry-run", description = "Count what would change, and change nothing.")
    boolean dryRun;

    @Override
    public boolean run(CommandContext context) {
        var request = new Requests.Forget(key, dryRun);
        return context.runJob(ApiClient.path("entities", entity, "forget"), request);
    }
}
