package dev.varve.standalone;

import dev.varve.cli.Varve;
import java.util.List;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/**
 * {@code varve completion}. It is in this module because only here are the options of {@code up} and {@code demo} known
 * too.
 */
@Command(
        name = "completion",
        description = "Prints the script that completes Varve's commands and options in a shell.",
        footer = "%nExample:%n  varve completion bash > ~/.varve.bash; echo '. ~/.varve.bash' >> ~/.bashrc")
final class CompletionCommand implements Runnable {
    @Spec
    CommandSpec spec = CommandSpec.create();

    @Parameters(paramLabel = "SHELL", description = "bash or zsh.")
    String shell = "";

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Override
    public void run() {
        if (!List.of("bash", "zsh").contains(shell)) {
            throw new CommandLine.ParameterException(spec.commandLine(), "SHELL must be bash or zsh.");
        }
        CommandLine all = Varve.commandLine()
                .addSubcommand(new UpCommand())
                .addSubcommand(new DemoCommand())
                .addSubcommand(new CompletionCommand());
        // The script finds out by itself which of the two shells reads it.
        spec.commandLine().getOut().println(AutoComplete.bash("varve", all));
    }
}
