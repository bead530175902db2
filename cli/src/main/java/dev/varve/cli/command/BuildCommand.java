package dev.varve.cli.command;

import dev.varve.cli.client.CommandContext;
import dev.varve.cli.client.DataFile;
import dev.varve.cli.client.FileToLoad;
import dev.varve.cli.client.RepeatedWait;
import dev.varve.cli.output.TextTable;
import dev.varve.model.error.Refusal;
import dev.varve.protocol.api.FileImport;
import dev.varve.protocol.api.Requests;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code varve build}: loads each file in a folder that an import of the model names. */
@Command(
        header = "Run every file import whose files lie in a folder.",
        description =
                "Parents go first, and all files get one time. It stops at the first job that fails, and else returns when the entities that read others, and the mirrors, have caught up.",
        footer = "  varve build exports/2026-10-28 --at 2026-10-28")
final class BuildCommand extends ApiCommand {
    @Parameters(paramLabel = "DIR", description = "Holds files with the names that the imports give in 'from'.")
    Path folder = Path.of("");

    @Option(names = "--at", paramLabel = "TIME", description = "When the rows were true, in ISO form (default: now).")
    @Nullable
    String at;

    @Option(names = "--dry-run", description = "Count what each file alone would change, and change nothing.")
    boolean dryRun;

    @Option(names = "--force", description = "Clear even with a file that looks cut off.")
    boolean force;

    @Override
    public boolean run(CommandContext context) {
        require(!"name".equals(at), "A build has one time for all files, so --at takes a time, not 'name'.");
        DataFile.checkReadable(folder);
        if (!Files.isDirectory(folder)) {
            throw new Refusal(folder + " is no folder. To load one file, run `varve load`.");
        }
        List<FileImport> imports = context.api().list("/model/file-imports", FileImport.class);
        List<FileToLoad> loads = new ArrayList<>();
        List<String> skipped = new ArrayList<>();
        for (FileImport anImport : imports) {
            if (holds(anImport.file())) {
                loads.add(load(anImport));
            } else {
                skipped.add(anImport.file());
            }
        }
        if (loads.isEmpty()) {
            throw new Refusal(
                    imports.isEmpty()
                            ? "The model has no file import. Give an entity an import whose 'from' names a file in "
                                    + folder + "."
                            : folder + " holds none of the files that the imports name: " + names(skipped) + ".");
        }
        if (!skipped.isEmpty()) {
            context.terminal().note("Not in " + folder + ", so not loaded: " + names(skipped) + ".");
        }
        // Without --at, the first job's time counts for all: it comes from the same clock as that of other loads.
        boolean loaded = FileToLoad.runAll(
                context,
                loads,
                true,
                (load, before) -> new Requests.LoadOptions(
                        load.importName(),
                        before.isEmpty() ? at : String.valueOf(before.get(0).at()),
                        null,
                        null,
                        null,
                        dryRun,
                        force));
        return loaded && (dryRun || readersAndMirrorsCatchUp(context));
    }

    private static boolean readersAndMirrorsCatchUp(CommandContext context) {
        List<String> problems = RepeatedWait.forReadersAndMirrors(context).problems();
        problems.forEach(context.terminal()::error);
        return problems.isEmpty();
    }

    private FileToLoad load(FileImport anImport) {
        Map<String, Path> with = new HashMap<>();
        anImport.joined().forEach((alias, file) -> {
            if (!holds(file)) {
                throw new Refusal("The import '" + anImport.name() + "' of " + anImport.entity() + " joins " + file
                        + ", which is not in " + folder + ". Nothing was loaded.");
            }
            with.put(alias, folder.resolve(file));
        });
        return FileToLoad.of(anImport.entity(), anImport.name(), folder.resolve(anImport.file()), with);
    }

    /** The names come from the model, which must not make the command send files from elsewhere. */
    private boolean holds(String name) {
        Path base = folder.toAbsolutePath().normalize();
        return base.resolve(name).normalize().startsWith(base) && Files.isRegularFile(folder.resolve(name));
    }

    private static String names(List<String> files) {
        return TextTable.cut(String.join(", ", files.stream().distinct().toList()), 300);
    }
}
