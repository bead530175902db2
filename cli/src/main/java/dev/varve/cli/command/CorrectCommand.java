package dev.varve.cli.command;

import dev.varve.cli.client.ApiClient;
import dev.varve.cli.client.CommandContext;
import dev.varve.model.error.Remedy;
import dev.varve.protocol.api.Requests;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code varve correct}: follows the job that corrects a period of one key's history. */
@Command(
        header = "Give a key other values for a period.",
        description =
                "They hold whatever the sources say of that period, then or later. Outside it history stays as it is. `varve undo` takes the job back.",
        footer = {
            "  varve correct customer 42 --set city=Bergen --from 2026-03-01",
            "  varve correct line 7 3 --unset note --from 2026-03-01 --to 2026-04-01"
        })
final class CorrectCommand extends ApiCommand {
    @Parameters(index = "0", paramLabel = "ENTITY", description = "Its slug.")
    String entity = "";

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "KEY",
            description = "A value for each part of one business key.")
    List<String> key = new ArrayList<>();

    @Option(names = "--set", paramLabel = "PROPERTY=VALUE", description = "A property's value; may be repeated.")
    List<String> set = new ArrayList<>();

    @Option(names = "--unset", paramLabel = "PROPERTY", description = "A property that is null; may be repeated.")
    List<String> unset = new ArrayList<>();

    @Option(
            names = "--from",
            required = true,
            paramLabel = "TIME",
            description = "The period's start, in UTC unless it has an offset; 1900-01-01 for none.")
    String from = "";

    @Option(
            names = "--to",
            paramLabel = "TIME",
            description = "When the sources' values hold again (default: now); 9999-12-31 for never.")
    @Nullable
    String to;

    @Option(names = "--reason", paramLabel = "TEXT", description = "Why; `varve history` shows it.")
    @Nullable
    String reason;

    @Option(names = "--dry-run", description = "Count what would change, and change nothing.")
    boolean dryRun;

    @Override
    public boolean run(CommandContext context) {
        require(!set.isEmpty() || !unset.isEmpty(), Remedy.NAME_CORRECTED + ".");
        Map<String, @Nullable String> values = new LinkedHashMap<>();
        for (String assignment : set) {
            int sign = assignment.indexOf('=');
            require(sign > 0, "--set takes PROPERTY=VALUE, such as city=Bergen, and got '" + assignment + "'.");
            String name = assignment.substring(0, sign);
            require(
                    values.put(name, assignment.substring(sign + 1)) == null,
                    "--set gives " + name + " more than once. Give it one value.");
        }
        var request = new Requests.Correct(key, values, unset, from, to, reason, dryRun);
        return context.runJob(ApiClient.path("entities", entity, "correct"), request);
    }
}
