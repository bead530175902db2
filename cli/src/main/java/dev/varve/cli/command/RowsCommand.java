package dev.varve.cli.command;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.varve.cli.client.ApiClient;
import dev.varve.cli.client.CommandContext;
import dev.varve.cli.output.RowPrinter;
import dev.varve.cli.output.Terminal;
import dev.varve.model.error.Refusal;
import dev.varve.model.value.BadValue;
import dev.varve.model.value.Times;
import java.io.EOFException;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code varve rows}: prints an entity's rows at a time as they arrive, since there may be too many to hold. */
@Command(
        header = "Print the rows at a time, as known now or earlier.",
        description = "Prints the keys that exist at --at with their values, as CSV and in the order of the keys. With"
                + " --known-at it prints what Varve would have answered then, before later files, undos, corrections and"
                + " changes of the model. Forgotten keys stay forgotten.",
        footer = {
            "  varve rows customer > customers.csv",
            "  varve rows customer --at 2026-03-31 --json",
            "  varve rows customer --at 2026-03-31 --known-at 2026-04-02T09:00"
        })
final class RowsCommand extends ApiCommand {
    @Parameters(paramLabel = "ENTITY", description = "Its slug.")
    String entity = "";

    @Option(
            names = "--at",
            paramLabel = "TIME",
            description = "The time in the entity's history (default: now, or that of --known-at).")
    @Nullable
    String at;

    @Option(names = "--known-at", paramLabel = "TIME", description = "The clock time of the answer (default: now).")
    @Nullable
    String knownAt;

    @Override
    public boolean run(CommandContext context) {
        String path = ApiClient.path("entities", entity, "rows", "all")
                + ApiClient.query(Map.of("at", time("--at", at), "known_at", time("--known-at", knownAt)));
        context.api().stream(path, answer -> print(answer, context.terminal()));
        return true;
    }

    /** An empty time, as from a variable that is not set, must not pass for now. */
    private static String time(String option, @Nullable String text) {
        try {
            return text == null ? "" : Times.text(Times.micros(text));
        } catch (BadValue e) {
            throw new Refusal(option + ": " + e.getMessage() + ".");
        }
    }

    private void print(JsonParser answer, Terminal terminal) {
        RowPrinter printer = new RowPrinter(terminal, json);
        try {
            if (answer.nextToken() != JsonToken.START_OBJECT) {
                throw new EOFException();
            }
            while (answer.nextToken() == JsonToken.FIELD_NAME) {
                String field = answer.currentName();
                answer.nextToken();
                switch (field) {
                    case "columns" -> printer.begin(List.of(answer.readValueAs(String[].class)));
                    case "warning" ->
                        Optional.ofNullable(answer.getValueAsString()).ifPresent(terminal::warn);
                    case "rows" -> {
                        while (answer.nextToken() == JsonToken.START_OBJECT) {
                            printer.add(row(answer));
                        }
                    }
                    default -> answer.skipChildren();
                }
            }
        } catch (IOException e) {
            throw new Refusal(
                    "The answer broke off after %d rows, so the output is incomplete.".formatted(printer.breakOff())
                            + " Varve has stopped or failed, or nothing was read from this command for two minutes; the model"
                            + " service's log says which. Run the command again.");
        }
        printer.end();
    }

    private static Map<String, @Nullable String> row(JsonParser answer) throws IOException {
        Map<String, @Nullable String> row = new LinkedHashMap<>();
        for (String name = answer.nextFieldName(); name != null; name = answer.nextFieldName()) {
            row.put(name, answer.nextTextValue());
        }
        return row;
    }
}
