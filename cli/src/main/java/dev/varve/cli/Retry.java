package dev.varve.cli;

import dev.varve.protocol.api.Job;
import dev.varve.protocol.api.Requests;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        header = "Send rejected events through today's model.",
        description = "Those that pass take their place in history; the others stay rejected.",
        footer = "  varve apply model.yaml && varve retry customer")
final class Retry extends Verb {
    @Parameters(paramLabel = "ENTITY", description = "Its slug.")
    String entity = "";

    @Option(names = "--dry-run", description = "Count what would change, and change nothing.")
    boolean dryRun;

    @Override
    boolean run(Session session) {
        return session.finish(
                session.api().post(Api.path("entities", entity, "retry"), new Requests.Retry(dryRun), Job.class));
    }
}
