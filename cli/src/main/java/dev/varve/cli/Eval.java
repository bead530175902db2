package dev.varve.cli;

import dev.varve.protocol.api.Limits;
import dev.varve.protocol.api.Requests;
import dev.varve.protocol.api.Sampled;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        header = "Try an expression on a file's first rows.",
        description = "Exits with 1 if a row has an error. Single quotes keep the shell off the backticks.",
        footer = "  varve eval '`zip`.str.slice(stop=2)' customers.csv")
final class Eval extends Verb {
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
    boolean run(Session session) {
        require(limit > 0 && limit <= Limits.PAGE, "--limit must be from 1 to " + Limits.PAGE + ".");
        DataFile data = DataFile.of(file);
        var request = new Requests.Sample(expression, session.api().upload(data), source, limit);
        List<Sampled.Row> rows = session.api()
                .post("/expressions/sample", request, Sampled.class)
                .rows();
        session.show(rows, () -> print(rows, session.terminal()));
        if (rows.size() == limit) {
            session.terminal().note("Only the first " + limit + " rows were tried. For more, raise --limit.");
        }
        long errors = rows.stream().filter(row -> row.error() != null).count();
        if (errors > 0) {
            session.terminal().error("The expression fails on " + JobText.count(errors, "row") + ".");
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
        Table table = new Table(header);
        for (Sampled.Row row : rows) {
            List<Object> cells = new ArrayList<>(List.of(row.line()));
            row.inputs().values().forEach(value -> cells.add(Table.value(value)));
            cells.add(row.error() == null ? Table.value(row.value()) : "error: " + row.error());
            table.add(cells);
        }
        table.print(terminal);
    }
}
