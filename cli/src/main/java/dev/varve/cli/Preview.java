package dev.varve.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        header = "Show the latest staged values of the keys that exist.",
        description = "Values are text, and keys come in the order of their text.",
        footer = {"  varve preview customer --limit 10", "  varve preview customer --json > customers.json"})
final class Preview extends Listing {
    @Parameters(paramLabel = "ENTITY", description = "Its slug.")
    String entity = "";

    @Override
    boolean run(Session session) {
        String path = Api.path("entities", entity, "preview");
        list(session, path, Map.of(), ObjectNode.class, rows -> print(rows, session.terminal()));
        return true;
    }

    private void print(List<ObjectNode> rows, Terminal terminal) {
        if (rows.isEmpty()) {
            terminal.note(entity + " has no keys yet.");
            return;
        }
        Table table =
                new Table(rows.get(0).propertyStream().map(Map.Entry::getKey).toList());
        rows.forEach(row -> table.add(
                row.valueStream().map(value -> Table.value(value.textValue())).toList()));
        table.print(terminal);
    }
}
