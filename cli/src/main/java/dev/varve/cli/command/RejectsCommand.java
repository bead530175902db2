package dev.varve.cli.command;

import dev.varve.cli.client.ApiClient;
import dev.varve.cli.client.CommandContext;
import dev.varve.cli.output.Terminal;
import dev.varve.cli.output.TextTable;
import dev.varve.protocol.api.Reject;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code varve rejects}: prints the rows that were left out. */
@Command(
        header = "Show the rows that were left out, and why.",
        description = "Oldest first. Long rows are cut, except with --json.",
        footer = {"  varve rejects customer", "  varve rejects customer --json | jq -r '.[].reason'"})
final class RejectsCommand extends ListingCommand {
    private static final int DATA_WIDTH = 300;

    @Parameters(paramLabel = "ENTITY", description = "Its slug.")
    String entity = "";

    @Override
    public boolean run(CommandContext context) {
        String path = ApiClient.path("entities", entity, "rejects");
        list(context, path, Map.of(), Reject.class, rejects -> print(rejects, context.terminal()));
        return true;
    }

    private void print(List<Reject> rejects, Terminal terminal) {
        if (rejects.isEmpty()) {
            terminal.note(entity + " has no rejects.");
        }
        for (Reject reject : rejects) {
            terminal.print(Terminal.Colour.BOLD, TextTable.oneLine(reject.position()) + " (job " + reject.job() + ")");
            terminal.print("  " + TextTable.oneLine(reject.reason()));
            terminal.print("  " + TextTable.cut(TextTable.oneLine(reject.data()), DATA_WIDTH));
        }
    }
}
