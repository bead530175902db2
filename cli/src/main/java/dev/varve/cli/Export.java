package dev.varve.cli;

import dev.varve.protocol.api.ModelText;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        header = "Print the model as a model file.",
        footer = {"  varve export > model.yaml", "  diff <(varve export --version 3) <(varve export)"})
final class Export extends Verb {
    @Option(names = "--version", paramLabel = "N", description = "An earlier version instead of the current one.")
    @Nullable
    Long version;

    @Override
    boolean run(Session session) {
        String query = Api.query(version == null ? Map.of() : Map.of("version", version));
        ModelText model = session.api().get("/model" + query, ModelText.class);
        session.show(model, () -> session.terminal().print(model.yaml().stripTrailing()));
        return true;
    }
}
