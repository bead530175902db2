package dev.varve.cli;

import dev.varve.protocol.api.Reject;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        header = "Show the rows that were left out, and why.",
        description = "Oldest first. Long rows are cut, except with --json.",
        footer = {"  varve rejects customer", "  varve rejects customer --json | jq -r '.[].reason'"})
final class Rejects extends Listing {
    private static final int DATA_WIDTH = 300;

    @Parameters(paramLabel = "ENTITY", description = "Its slug.")
    String entity = "";

    @Override
    boolean run(Session session) {
        String path = Api.path("entities", entity, "rejects");
        list(session, path, Map.of(), Reject.class, rejects -> print(rejects, session.terminal()));
        return true;
    }

    private void print(List<Reject> rejects, Terminal terminal) {
        if (rejects.isEmpty()) {
            terminal.note(entity + " has no rejects.");
        }
        for (Reject reject : rejects) {
            terminal.print(Terminal.Colour.BOLD, Table.oneLine(reject.position()) + " (job " + reject.job() + ")");
            terminal.print("  " + Table.oneLine(reject.reason()));
            terminal.print("  " + Table.cut(Table.oneLine(reject.data()), DATA_WIDTH));
        }
    }
}
