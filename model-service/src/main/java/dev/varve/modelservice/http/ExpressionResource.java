package dev.varve.modelservice.http;

import dev.varve.modelservice.access.RequiresRole;
import dev.varve.modelservice.access.Role;
import dev.varve.modelservice.authoring.ExpressionTrials;
import dev.varve.protocol.api.Evaluated;
import dev.varve.protocol.api.Requests;
import dev.varve.protocol.api.Sampled;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.MediaType;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;

/** The API's routes that try an expression. */
@Path("/api/expressions")
@Tag(name = "Expressions")
@Consumes(MediaType.APPLICATION_JSON)
public class ExpressionResource {
    private final ExpressionTrials trials;

    ExpressionResource(ExpressionTrials trials) {
        this.trials = trials;
    }

    @POST
    @Path("evaluate")
    @Operation(summary = "Evaluates an expression on columns of text")
    @RequiresRole(Role.VIEWER)
    public Evaluated evaluate(Requests.Evaluate request) throws InterruptedException {
        return trials.evaluate(request);
    }

    @POST
    @Path("sample")
    @Operation(summary = "Evaluates an expression on the first rows of an upload")
    @RequiresRole(Role.OPERATOR)
    public Sampled sample(Requests.Sample request) throws InterruptedException {
        return trials.sample(request);
    }
}
