package dev.varve.cli.command;

import dev.varve.cli.client.CommandContext;
import dev.varve.cli.client.DataFile;
import dev.varve.protocol.api.Draft;
import dev.varve.protocol.api.Requests;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code varve init}: prints a first model for a file or a table. */
@Command(
        header = "Print a model for a file, a table or an entity.",
        description = "The model has types that lose nothing, a key that is unique in the data, and all else as SCD2.",
        footer = {"  varve init customers.csv > model.yaml", "  varve init --source shop --from public.customer"})
final class InitCommand extends ApiCommand {
    @Parameters(arity = "0..1", paramLabel = "FILE", description = "Delimited text, JSON Lines or xlsx.")
    @Nullable
    Path file;

    @Option(
            names = "--source",
            paramLabel = "NAME",
            description =
                    "An applied source: the table's database, a source of entities, or the one whose settings read FILE.")
    @Nullable
    String source;

    @Option(
            names = "--from",
            paramLabel = "TABLE",
            description = "The table to describe, or the entity to draft a mart of.")
    @Nullable
    String table;

    @Override
    public boolean run(CommandContext context) {
        require(
                file == null ? source != null && table != null : table == null,
                "Give either FILE, or --source and --from.");
        DataFile data = file == null ? null : DataFile.of(file);
        Long upload = data == null ? null : context.api().upload(data);
        Draft draft = context.api().post("/model/init", new Requests.Init(upload, source, table), Draft.class);
        context.show(draft, () -> context.terminal().print(draft.yaml().stripTrailing()));
        draft.notes().forEach(context.terminal()::note);
        return true;
    }
}
