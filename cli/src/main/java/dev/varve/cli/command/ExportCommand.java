package dev.varve.cli.command;

import dev.varve.cli.client.ApiClient;
import dev.varve.cli.client.CommandContext;
import dev.varve.protocol.api.ModelText;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code varve export}: prints a version of the model as YAML. */
@Command(
        header = "Print the model as a model file.",
        footer = {"  varve export > model.yaml", "  diff <(varve export --version 3) <(varve export)"})
final class ExportCommand extends ApiCommand {
    @Option(names = "--version", paramLabel = "N", description = "An earlier version instead of the current one.")
    @Nullable
    Long version;

    @Override
    public boolean run(CommandContext context) {
        String query = ApiClient.query(version == null ? Map.of() : Map.of("version", version));
        ModelText model = context.api().get("/model" + query, ModelText.class);
        context.show(model, () -> context.terminal().print(model.yaml().stripTrailing()));
        return true;
    }
}
