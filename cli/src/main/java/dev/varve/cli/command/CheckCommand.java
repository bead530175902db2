package dev.varve.cli.command;

import dev.varve.cli.client.ApiClient;
import dev.varve.cli.client.CommandContext;
import dev.varve.cli.output.JobText;
import dev.varve.protocol.api.Job;
import dev.varve.protocol.api.Requests;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code varve check}: runs a check job for one entity, or for each in turn. */
@Command(
        header = "Compare the tables with a fresh fold of staging.",
        description = "Names each row that differs, up to 1,000 an entity, and then exits with 1.",
        footer = {"  varve check", "  varve check customer --repair"})
final class CheckCommand extends ApiCommand {
    @Parameters(arity = "0..1", paramLabel = "ENTITY", description = "Its slug (default: all entities).")
    @Nullable
    String entity;

    @Option(names = "--repair", description = "Mend the rows that differ.")
    boolean repair;

    @Override
    public boolean run(CommandContext context) {
        List<Job> jobs = new ArrayList<>();
        for (String slug : entity == null ? context.api().list("/entities", String.class) : List.of(entity)) {
            jobs.add(context.follow(context.api()
                    .post(ApiClient.path("entities", slug, "check"), new Requests.Check(repair), Job.class)));
        }
        context.showIfJson(entity == null ? jobs : jobs.get(0));
        if (jobs.isEmpty()) {
            context.terminal().note("The model has no entities.");
        } else if (!repair && jobs.stream().anyMatch(job -> !job.differences().isEmpty())) {
            context.terminal().error("Rows differ from what staging says. With --repair they are mended.");
        }
        return jobs.stream().allMatch(JobText::succeeded);
    }
}
