package dev.varve.cli.command;

import dev.varve.cli.client.CommandContext;
import dev.varve.cli.client.DataFile;
import dev.varve.cli.output.JobText;
import dev.varve.cli.output.Terminal;
import dev.varve.cli.output.TextTable;
import dev.varve.protocol.api.ApiLimits;
import dev.varve.protocol.api.Requests;
import dev.varve.protocol.api.Sampled;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code varve eval}: uploads a file, and prints an expression's results on its first rows. */
@Command(
        header = "Try an expression on a file's first rows.",
        description = "Exits with 1 if a row has an error. Single quotes keep the shell off the backticks.",
        footer = "  varve eval '`zip`.str.slice(stop=2)' customers.csv")
final class EvalCommand extends ApiCommand {
    @Parameters(index = "0", paramLabel = "EXPRESSION", description = "With the file's columns in backticks.")
    String expression = "";

    @Parameters(index = "1", paramLabel = "FILE", description = "Delimited text, JSON Lines or xlsx.")
    Path file = Path.of("");

    @Option(names = "--limit", paramLabel = "N", description = "How many rows (default: ${DEFAULT-VALUE}).")
    int limit = 20;

    @Option(names = "--source", paramLabel = "NAME", description = "Read FILE with that source's settings.")
    @Nullable
    String source;

    @Override
    public boolean run(CommandContext context) {
        require(limit > 0 && limit <= ApiLimits.PAGE, "--limit must be from 1 to " + ApiLimits.PAGE + ".");
        DataFile data = DataFile.of(file);
        var request = new Requests.Sample(expression, context.api().upload(data), source, limit);
        List<Sampled.Row> rows = context.api()
                .post("/expressions/sample", request, Sampled.class)
                .rows();
        context.show(rows, () -> print(rows, context.terminal()));
        if (rows.size() == limit) {
            context.terminal().note("Only the first " + limit + " rows were tried. For more, raise --limit.");
        }
        long errors = rows.stream().filter(row -> row.error() != null).count();
        if (errors > 0) {
            context.terminal().error("The expression fails on " + JobText.count(errors, "row") + ".");
        }
        return errors == 0;
    }

    private void print(List<Sampled.Row> rows, Terminal terminal) {
        if (rows.isEmpty()) {
            terminal.note(file + " has no rows.");
            return;
        }
        List<String> header = new ArrayList<>(List.of("LINE"));
        header.addAll(rows.get(0).inputs().keySet());
        header.add("RESULT");
        TextTable table = new TextTable(header);
        for (Sampled.Row row : rows) {
            List<Object> cells = new ArrayList<>(List.of(row.line()));
            row.inputs().values().forEach(value -> cells.add(TextTable.value(value)));
            cells.add(row.error() == null ? TextTable.value(row.value()) : "error: " + row.error());
            table.add(cells);
        }
        table.print(terminal);
    }
}
