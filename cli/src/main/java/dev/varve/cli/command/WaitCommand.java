package dev.varve.cli.command;

import dev.varve.cli.client.CommandContext;
import dev.varve.cli.client.RepeatedWait;
import dev.varve.cli.output.JobText;
import dev.varve.cli.output.Terminal;
import dev.varve.protocol.api.WaitStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code varve wait}: repeats its request until nothing is pending, or the time is up. */
@Command(
        header = "Wait until all jobs and events are loaded or rejected.",
        description =
                "Covers the jobs that are open now, and what the topics and captured databases hold now, then the entities that read others, and then the mirrors. Exits with 1 if something can't be loaded until you act, as with a paused import.",
        footer = {"  varve wait --timeout 600 --strict && dbt run", "  varve wait customer"})
final class WaitCommand extends ApiCommand {
    private static final double FOREVER_SECONDS = 1e10;

    @Parameters(paramLabel = "ENTITY", description = "Wait only for these, and for what they read (default: all).")
    List<String> entities = new ArrayList<>();

    @Option(names = "--timeout", paramLabel = "SECONDS", description = "Give up after this long, with exit status 1.")
    @Nullable
    Double timeout;

    @Option(
            names = "--strict",
            description = "Exit with 1 if there are any rejects, or an import reads a column that no event has had.")
    boolean strict;

    record Outcome(
            boolean loaded,
            long rejected,
            Map<String, Long> rejectedByEntity,
            List<String> pending,
            List<String> problems,
            List<String> warnings) {}

    @Override
    public boolean run(CommandContext context) {
        require(timeout == null || timeout >= 0, "--timeout must be 0 or more.");
        Terminal terminal = context.terminal();
        Instant deadline = Instant.now()
                .plusMillis((long) (1000 * (timeout == null ? FOREVER_SECONDS : Math.min(timeout, FOREVER_SECONDS))));
        WaitStatus status = RepeatedWait.forEverything(context, entities, deadline);
        Outcome outcome = new Outcome(
                status.pending().isEmpty() && status.problems().isEmpty(),
                status.rejected().values().stream().mapToLong(Long::longValue).sum(),
                status.rejected(),
                status.pending(),
                status.problems(),
                status.warnings());
        context.show(outcome, () -> terminal.print(summary(outcome)));
        outcome.pending().forEach(pending -> terminal.error("timed out: " + pending));
        outcome.problems().forEach(terminal::error);
        outcome.warnings().forEach(strict ? terminal::error : terminal::warn);
        return outcome.loaded()
                && !(strict && (outcome.rejected() > 0 || !outcome.warnings().isEmpty()));
    }

    private static String summary(Outcome outcome) {
        String loaded = outcome.loaded()
                ? "All is loaded"
                : outcome.pending().isEmpty() ? "All is loaded but for what is halted" : "Not all is loaded yet";
        if (outcome.rejected() == 0) {
            return loaded + "; nothing is rejected.";
        }
        List<String> counts = new ArrayList<>();
        outcome.rejectedByEntity().forEach((entity, count) -> counts.add(entity + " " + JobText.number(count)));
        return loaded + "; " + JobText.count(outcome.rejected(), "row") + " rejected (" + String.join(", ", counts)
                + "). `varve rejects ENTITY` says why.";
    }
}
