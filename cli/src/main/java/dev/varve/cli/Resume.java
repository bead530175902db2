package dev.varve.cli;

import dev.varve.protocol.api.Job;
import dev.varve.protocol.api.Requests;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(header = "Go on reading an entity's paused or stopped streams.", footer = "  varve resume customer")
final class Resume extends Verb {
    @Parameters(paramLabel = "ENTITY", description = "Its slug.")
    String entity = "";

    @Option(
            names = "--skip-lost",
            description = "Where a topic no longer holds the next events, go on from what it holds now.")
    boolean skipLost;

    @Override
    boolean run(Session session) {
        return session.finish(
                session.api().post(Api.path("entities", entity, "resume"), new Requests.Resume(skipLost), Job.class));
    }
}
