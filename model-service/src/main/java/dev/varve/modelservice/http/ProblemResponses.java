package dev.varve.modelservice.http;

import dev.varve.model.error.Refusal;
import dev.varve.modelservice.apply.EditConflict;
import dev.varve.modelservice.apply.ModelBusy;
import dev.varve.modelservice.model.NotFound;
import dev.varve.platform.failure.FailureKind;
import dev.varve.platform.failure.Failures;
import dev.varve.protocol.api.Problem;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import org.jboss.logging.Logger;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;

/** Turns every exception of a route into an HTTP status and a {@link Problem}. */
public class ProblemResponses {
    private static final Logger LOG = Logger.getLogger(ProblemResponses.class);

    @ServerExceptionMapper
    Response refused(Refusal refusal) {
        int status = refusal instanceof NotFound
                ? 404
                : refusal instanceof ModelBusy || refusal instanceof EditConflict ? 409 : 422;
        return answer(status, refusal.getMessage()).build();
    }

    @ServerExceptionMapper
    Response malformed(WebApplicationException e) {
        int status = e.getResponse().getStatus();
        if (status == 404 && e.getCause() != null) {
            return answer(400, "A parameter has the wrong form: " + Failures.cause(e))
                    .build();
        }
        String detail = switch (status) {
            case 404 -> "There is no such path. /q/openapi describes the API.";
            case 405 -> "This path does not take that method. /q/openapi describes the API.";
            case 415 -> "This path does not take that Content-Type. Send application/json.";
            default -> String.valueOf(e.getMessage());
        };
        return answer(status, detail).build();
    }

    @ServerExceptionMapper
    Response failed(Exception e) {

        if (FailureKind.isTransient(e)) {
            LOG.warnf("a request could not be served: %s", Failures.summary(e));
            return answer(503, "Varve can't reach its database or is shutting down: " + Failures.cause(e))
                    .build();
        }
        LOG.error("a request failed", e);
        return answer(500, "The model service failed; its log has the details: " + Failures.cause(e))
                .build();
    }

    public static Response.ResponseBuilder answer(int status, String detail) {
        return Response.status(status).type(MediaType.APPLICATION_JSON).entity(new Problem(detail));
    }
}
