package dev.varve.cli.command;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.varve.cli.client.ApiClient;
import dev.varve.cli.client.CommandContext;
import dev.varve.cli.output.JobText;
import dev.varve.cli.output.Terminal;
import dev.varve.cli.output.TextTable;
import dev.varve.model.json.Json;
import dev.varve.protocol.api.History;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code varve history}: prints a key's versions as they arrive, since there may be too many to hold. */
@Command(
        header = "Show a key's versions, what changed in each, and why.",
        footer = {"  varve history customer 42", "  varve history order_line 1001 3"})
final class HistoryCommand extends ApiCommand {
    @Parameters(index = "0", paramLabel = "ENTITY", description = "Its slug.")
    String entity = "";

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "KEY",
            description = "A value for each part of the business key.")
    List<String> key = new ArrayList<>();

    @Override
    public boolean run(CommandContext context) {
        String path = ApiClient.path("entities", entity, "history") + ApiClient.query(Map.of("key", key));
        context.showAsItArrives(path, json -> print(json, context.terminal()));
        return true;
    }

    private static void print(JsonParser json, Terminal terminal) throws IOException {
        ObjectNode head = Json.MAPPER.createObjectNode();
        json.nextToken();
        for (String field = json.nextFieldName();
                field != null && !field.equals("versions");
                field = json.nextFieldName()) {
            json.nextToken();
            head.set(field, json.readValueAsTree());
        }
        History history = Json.MAPPER.treeToValue(head, History.class);
        StringJoiner key = new StringJoiner(", ");
        history.key().forEach((name, value) -> key.add(name + " = " + TextTable.value(value)));
        terminal.print(history.entity() + " " + key + ": " + JobText.count(history.versionCount(), "version"));
        History.Version before = null;
        json.nextToken();
        while (json.nextToken() == JsonToken.START_OBJECT) {
            History.Version version = json.readValueAs(History.Version.class);
            String validity =
                    version.validFrom() == null ? "" : "  " + version.validFrom() + " to " + version.validTo();
            terminal.print("");
            terminal.print(Terminal.Colour.BOLD, "sk " + version.surrogateKey() + validity);
            terminal.print("  " + origin(version.origin()));
            printChanges(before, version, terminal);
            before = version;
        }
    }

    private static void printChanges(History.@Nullable Version before, History.Version version, Terminal terminal) {
        if (version.deleted()) {
            terminal.print(Terminal.Colour.RED, "  - deleted");
        } else if (before != null && before.deleted()) {
            terminal.print(Terminal.Colour.GREEN, "  + returned");
        }
        if (before == null) {
            version.values()
                    .forEach((name, value) ->
                            terminal.print(Terminal.Colour.GREEN, "  + " + name + ": " + TextTable.value(value)));
            return;
        }
        for (String name : version.changed()) {
            terminal.print(
                    Terminal.Colour.YELLOW,
                    "  ~ " + name + ": " + TextTable.value(before.values().get(name)) + " -> "
                            + TextTable.value(version.values().get(name)));
        }
    }

    private static String origin(History.@Nullable Origin origin) {
        if (origin == null) {
            return "started by a new version of a parent";
        }
        StringJoiner text = new StringJoiner(", ");
        text.add("observed " + origin.observedAt());
        add(text, "job ", origin.job());
        add(text, "", origin.file());
        add(text, "line ", origin.line());
        add(text, "topic ", origin.topic());
        add(text, "partition ", origin.partition());
        add(text, "offset ", origin.offset());
        return text.toString();
    }

    private static void add(StringJoiner text, String label, @Nullable Object value) {
        if (value != null) {
            text.add(label + TextTable.oneLine(value.toString()));
        }
    }
}
