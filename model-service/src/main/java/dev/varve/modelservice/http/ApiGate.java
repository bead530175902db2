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

/**
 * Authenticates requests under {@code /api}. It accepts only bearer tokens, never a cookie. The console's gate covers
 * all other paths.
 */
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
                ? authentication(http).map(authentication -> refusal(http, authentication))
                : Uni.createFrom().nullItem();
    }

    private Uni<Authentication> authentication(RoutingContext http) {
        if (AdminToken.bearer(http).isEmpty()) {
            return Uni.createFrom()
                    .item(new Authentication.Rejected("The API needs the header 'Authorization: Bearer TOKEN'."));
        }
        return token.carriedBy(http)
                ? Uni.createFrom().item(new Authentication.Verified(Person.TOKEN))
                : issuer.check(http);
    }

    /** The response that ends the request here, or null to let it through. */
    private static @Nullable Response refusal(RoutingContext http, Authentication authentication) {
        if (authentication instanceof Authentication.Verified known) {
            Caller.admit(http, known.person());
            return null;
        }
        if (authentication instanceof Authentication.Unverifiable unverifiable) {
            return ProblemResponses.answer(503, unverifiable.why()).build();
        }
        // A bearer token never leads to a redirect, so only this case is left.
        return ProblemResponses.answer(401, ((Authentication.Rejected) authentication).why())
                .header(HttpHeaders.WWW_AUTHENTICATE, "Bearer")
                .build();
    }
}
