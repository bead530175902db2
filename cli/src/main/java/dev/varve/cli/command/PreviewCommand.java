package dev.varve.cli.command;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.varve.cli.client.ApiClient;
import dev.varve.cli.client.CommandContext;
import dev.varve.cli.output.Terminal;
import dev.varve.cli.output.TextTable;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code varve preview}: prints an entity's latest staged values. */
@Command(
        header = "Show the latest staged values of the keys that exist.",
        description = "Values are text, and keys come in the order of their text.",
        footer = {"  varve preview customer --limit 10", "  varve preview customer --json > customers.json"})
final class PreviewCommand extends ListingCommand {
    @Parameters(paramLabel = "ENTITY", description = "Its slug.")
    String entity = "";

    @Override
    public boolean run(CommandContext context) {
        String path = ApiClient.path("entities", entity, "preview");
        list(context, path, Map.of(), ObjectNode.class, rows -> print(rows, context.terminal()));
        return true;
    }

    private void print(List<ObjectNode> rows, Terminal terminal) {
        if (rows.isEmpty()) {
            terminal.note(entity + " has no keys yet.");
            return;
        }
        TextTable table = new TextTable(
                rows.get(0).propertyStream().map(Map.Entry::getKey).toList());
        rows.forEach(row -> table.add(row.valueStream()
                .map(value -> TextTable.value(value.textValue()))
                .toList()));
        table.print(terminal);
    }
}
