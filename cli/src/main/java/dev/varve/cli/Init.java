package dev.varve.cli;

import dev.varve.protocol.api.Draft;
import dev.varve.protocol.api.Requests;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        header = "Print a model for a file or a source's table.",
        description = "The model has types that lose nothing, a key that is unique in the data, and all else as SCD2.",
        footer = {"  varve init customers.csv > model.yaml", "  varve init --source shop --from public.customer"})
final class Init extends Verb {
    @Parameters(arity = "0..1", paramLabel = "FILE", description = "Delimited text, JSON Lines or xlsx.")
    @Nullable
    Path file;

    @Option(
            names = "--source",
            paramLabel = "NAME",
            description = "An applied source: the table's database, or the one whose settings read FILE.")
    @Nullable
    String source;

    @Option(names = "--from", paramLabel = "TABLE", description = "The table to describe.")
    @Nullable
    String table;

    @Override
    boolean run(Session session) {
        require(
                file == null ? source != null && table != null : table == null,
                "Give either FILE, or --source and --from.");
        DataFile data = file == null ? null : DataFile.of(file);
        Long upload = data == null ? null : session.api().upload(data);
        Draft draft = session.api().post("/model/init", new Requests.Init(upload, source, table), Draft.class);
        session.show(draft, () -> session.terminal().print(draft.yaml().stripTrailing()));
        draft.notes().forEach(session.terminal()::note);
        return true;
    }
}
