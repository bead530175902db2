package dev.varve.modelservice.http;

import dev.varve.modelservice.access.AdminToken;
import dev.varve.modelservice.access.Authentication;
import dev.varve.modelservice.access.Caller;
import dev.varve.modelservice.access.OidcIssuer;
import dev.varve.modelservice.access.Person;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import org.jboss.resteasy.reactive.server.ServerRequestFilter;
import org.jspecify.annotations.Nullable;

/** Lets only bearer tokens into the API, never a cookie. The console's gate covers every other path. */
@Singleton
public class ApiGate {
    private final AdminToken token;
    private final OidcIssuer issuer;

    ApiGate(AdminToken token, OidcIssuer issuer) {
        this.token = token;
        this.issuer = issuer;
    }

    public static boolean covers(ContainerRequestContext request) {
        return request.getUriInfo().getPath().startsWith("/api");
    }

    @ServerRequestFilter(preMatching = true)
    Uni<Response> check(ContainerRequestContext request, RoutingContext http) {
        return covers(request)
                ? proof(http).map(proof -> refusal(http, proof))
                : Uni.createFrom().nullItem();
    }

    private Uni<Authentication> proof(RoutingContext http) {
        if (AdminToken.bearer(http).isEmpty()) {
            return Uni.createFrom()
                    .item(new Authentication.Lacking("The API needs the header 'Authorization: Bearer TOKEN'."));
        }
        return token.carriedBy(http) ? Uni.createFrom().item(new Authentication.Of(Person.TOKEN)) : issuer.check(http);
    }

    private static @Nullable Response refusal(RoutingContext http, Authentication proof) {
        if (proof instanceof Authentication.Of known) {
            Caller.admit(http, known.person());
            return null;
        }
        if (proof instanceof Authentication.Unverifiable unverifiable) {
            return ProblemResponses.answer(503, unverifiable.why()).build();
        }
        // Only a browser's session leads elsewhere.
        return ProblemResponses.answer(401, ((Authentication.Lacking) proof).why())
                .header(HttpHeaders.WWW_AUTHENTICATE, "Bearer")
                .build();
    }
}
