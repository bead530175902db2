package dev.varve.cli;

import dev.varve.protocol.api.Job;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        header = "End a job as if it had never run.",
        description =
                "Answers at once, and works until the job's load or migration commits. Exits with 1 if it is too late.",
        footer = "  varve cancel 17")
final class Cancel extends Verb {
    @Parameters(paramLabel = "ID", description = "As `varve jobs` shows it.")
    long id;

    @Override
    boolean run(Session session) {
        Job job = session.follow(session.api().post(Api.path("jobs", id, "cancel"), Map.of(), Job.class));
        session.show(job, () -> {});
        return true;
    }
}
