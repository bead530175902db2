package dev.varve.cli.command;

import dev.varve.cli.client.ApiClient;
import dev.varve.cli.client.CommandContext;
import dev.varve.cli.client.DataFile;
import dev.varve.protocol.api.Requests;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code varve adopt}: uploads another tool's history table, and follows the job that takes it over. */
@Command(
        header = "Take over another tool's history table.",
        description = "The entity must be empty. Each row stays a version of its own.",
        footer = {
            "  varve adopt customer snapshot.csv \\",
            "      --valid-from dbt_valid_from --valid-to dbt_valid_to --sk customer_sk"
        })
final class AdoptCommand extends ApiCommand {
    @Parameters(index = "0", paramLabel = "ENTITY", description = "Its slug.")
    String entity = "";

    @Parameters(index = "1", paramLabel = "FILE", description = "An export of the table.")
    Path file = Path.of("");

    @Option(names = "--valid-from", required = true, paramLabel = "COLUMN", description = "Where a version starts.")
    String validFrom = "";

    @Option(
            names = "--valid-to",
            required = true,
            paramLabel = "COLUMN",
            description = "Where it ends; empty or the year 9999 for no end.")
    String validTo = "";

    @Option(names = "--sk", paramLabel = "COLUMN", description = "Its surrogate key, which is kept.")
    @Nullable
    String surrogateKey;

    @Option(
            names = "--import",
            paramLabel = "NAME",
            description = "The import that the keys count as brought by, where the entity has several.")
    @Nullable
    String importName;

    @Option(names = "--dry-run", description = "Count what would change, and change nothing.")
    boolean dryRun;

    @Override
    public boolean run(CommandContext context) {
        DataFile data = DataFile.of(file);
        var request =
                new Requests.Adopt(context.api().upload(data), importName, validFrom, validTo, surrogateKey, dryRun);
        return context.runJob(ApiClient.path("entities", entity, "adopt"), request);
    }
}
