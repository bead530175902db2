package dev.varve.cli.command;

import dev.varve.cli.client.CommandContext;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/**
 * The base of each command that calls the API. Picocli fills the annotated fields, so the initial value of a required
 * one is never used.
 */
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

    /**
     * Does the command's work. Return false for exit status 1 after printing why, or throw a {@link
     * dev.varve.model.error.Refusal}, whose message is then printed.
     */
    public abstract boolean run(CommandContext context);

    /** Ends the command with the message and exit status 2, unless the usage is right. */
    void require(boolean rightUsage, String otherwise) {
        if (!rightUsage) {
            throw new ParameterException(spec.commandLine(), otherwise);
        }
    }
}
