package dev.varve.standalone;

import dev.varve.core.Refusal;
import dev.varve.platform.work.Retry;
import io.quarkus.runtime.annotations.QuarkusMain;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The commands that need the whole of Varve. {@code bin/varve} sends all others to the command-line client. */
@QuarkusMain
@Command(
        name = "varve",
        subcommands = {Up.class, Demo.class, Completion.class})
public final class Main {
    private Main() {}

    public static void main(String... args) {
        // Until Quarkus has opened the log file, it keeps what Kafka logs in memory: let that be warnings only.
        System.setProperty("logging.initial-configurator.min-level", "900");
        System.exit(new CommandLine(new Main())
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    command.getErr()
                            .println(
                                    failure instanceof Refusal
                                            ? failure.getMessage()
                                            : "Varve could not run: "
                                                    + failure.getClass().getSimpleName() + ": " + Retry.cause(failure));
                    return 1;
                })
                .execute(args));
    }
}
