package dev.varve.cli;

import dev.varve.core.api.Job;
import dev.varve.core.message.JobState;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        header = "End a job before it changes anything.",
        description = "Exits with 1 if the job's rows were already staged; it then runs to its end.",
        footer = "  varve cancel 17")
final class Cancel extends Verb {
    @Parameters(paramLabel = "ID", description = "As `varve jobs` shows it.")
    long id;

    @Override
    boolean run(Session session) {
        Job job = session.follow(session.api().post(Api.path("jobs", id, "cancel"), Map.of(), Job.class));
        session.show(job, () -> {});
        if (job.state() == JobState.SUCCEEDED) {
            boolean undoable = !job.dryRun() && (job.kind() == Job.Kind.LOAD || job.kind() == Job.Kind.ADOPT);
            session.terminal()
                    .error("It was too late to cancel job " + id + "."
                            + (undoable ? " `varve undo " + id + "` takes it back." : ""));
        }
        return job.state() != JobState.SUCCEEDED;
    }
}
