package dev.varve.standalone;

import dev.varve.model.error.Refusal;
import dev.varve.platform.failure.Failures;
import io.quarkus.runtime.annotations.QuarkusMain;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The commands that need the whole of Varve. {@code bin/varve} sends all others to the command-line client. */
@QuarkusMain
@Command(
        name = "varve",
        subcommands = {UpCommand.class, DemoCommand.class, CompletionCommand.class})
public final class Main {
    private Main() {}

    public static void main(String... args) {
        // Until Quarkus has opened the log file, it keeps what Kafka logs in memory: let that be warnings only.
        System.setProperty("logging.initial-configurator.min-level", "800");
        List.of("kafka", "org.apache.kafka", "state.change.logger")
                .forEach(category -> Logger.getLogger(category).setLevel(Level.WARNING));
        System.exit(new CommandLine(new Main())
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    command.getErr()
                            .println(
                                    failure instanceof Refusal
                                            ? failure.getMessage()
                                            : "Varve could not run: "
                                                    + failure.getClass().getSimpleName() + ": "
                                                    + Failures.cause(failure));
                    return 1;
                })
                .execute(args));
    }
}
