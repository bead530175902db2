package dev.varve.cli;

import dev.varve.protocol.api.Job;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        header = "Stop reading an entity's streams.",
        description = "Events wait in their topics, for as long as those keep them.",
        footer = "  varve pause customer")
final class Pause extends Verb {
    @Parameters(paramLabel = "ENTITY", description = "Its slug.")
    String entity = "";

    @Override
    boolean run(Session session) {
        return session.finish(session.api().post(Api.path("entities", entity, "pause"), Map.of(), Job.class));
    }
}
