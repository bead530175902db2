package dev.varve.cli.command;

import dev.varve.cli.client.CommandContext;
import dev.varve.cli.client.FileToLoad;
import dev.varve.model.Import;
import dev.varve.protocol.api.Requests;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code varve load}: uploads files, and follows the job of each. */
@Command(
        header = "Load files into an entity.",
        description =
                "Runs a job a file, and follows it to its end. It stops at the first that fails. The options override the import's settings.",
        footer = {
            "  varve load customer customers.csv",
            "  varve load customer exports/*.csv --at name --clear",
            "  varve load customer main.csv --with address=addresses.csv --dry-run"
        })
final class LoadCommand extends ApiCommand {
    @Parameters(index = "0", paramLabel = "ENTITY", description = "Its slug.")
    String entity = "";

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "FILE",
            description = "Delimited text, JSON Lines or xlsx, gzipped or not.")
    List<Path> paths = new ArrayList<>();

    @Option(
            names = "--at",
            paramLabel = "TIME",
            description =
                    "When the rows were true (default: now), such as 2026-10-28 or 2026-10-28T08:00:00, in UTC unless it has an offset. 'name' takes the time in each file's name.")
    @Nullable
    String at;

    @Option(names = "--import", paramLabel = "NAME", description = "The import to run, where the entity has several.")
    @Nullable
    String importName;

    @Option(
            names = "--mode",
            paramLabel = "MODE",
            description = "merge, insert (new keys only) or update (known keys only).")
    Import.@Nullable Mode mode;

    @Option(
            names = "--clear",
            negatable = true,
            description = "The file is a full export: delete the import's keys that it lacks.")
    @Nullable
    Boolean clear;

    @Option(names = "--distinct", negatable = true, description = "Count identical rows once.")
    @Nullable
    Boolean distinct;

    @Option(names = "--with", paramLabel = "ALIAS=FILE", description = "The file for one of the import's joins.")
    Map<String, Path> with = new LinkedHashMap<>();

    @Option(names = "--dry-run", description = "Count what would change, and change nothing.")
    boolean dryRun;

    @Option(names = "--force", description = "Clear even with a file that looks cut off.")
    boolean force;

    @Override
    public boolean run(CommandContext context) {
        var options = new Requests.LoadOptions(importName, at, mode, clear, distinct, dryRun, force);
        List<FileToLoad> loads = paths.stream()
                .map(path -> FileToLoad.of(entity, importName, path, with))
                .toList();
        return FileToLoad.runAll(context, loads, loads.size() > 1, (load, done) -> options);
    }
}
