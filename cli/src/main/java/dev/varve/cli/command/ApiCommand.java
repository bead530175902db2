package dev.varve.cli.command;

import dev.varve.cli.client.CommandContext;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** What all verbs share. Picocli fills the fields, which is why they have starting values that never count. */
@Command(
        sortOptions = false,
        sortSynopsis = false,
        descriptionHeading = "%n",
        parameterListHeading = "%n",
        footerHeading = "%nExamples:%n")
public abstract class ApiCommand {
    @Spec
    CommandSpec spec = CommandSpec.create();

    @Option(names = "--json", order = 98, description = "Print the result as one JSON document.")
    boolean json;

    @Option(
            names = {"-h", "--help"},
            order = 99,
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    /** False if what it has reported is a failure. A {@link dev.varve.model.error.Refusal} is reported for it. */
    public abstract boolean run(CommandContext context);

    void require(boolean rightUsage, String otherwise) {
        if (!rightUsage) {
            throw new ParameterException(spec.commandLine(), otherwise);
        }
    }
}
