package dev.varve.modelservice.http;

import dev.varve.modelservice.access.Caller;
import dev.varve.modelservice.access.Issuer;
import dev.varve.modelservice.access.Person;
import dev.varve.modelservice.access.Proof;
import dev.varve.modelservice.access.Token;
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
    private final Token token;
    private final Issuer issuer;

    ApiGate(Token token, Issuer issuer) {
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

    private Uni<Proof> proof(RoutingContext http) {
        if (Token.bearer(http).isEmpty()) {
            return Uni.createFrom().item(new Proof.Lacking("The API needs the header 'Authorization: Bearer TOKEN'."));
        }
        return token.carriedBy(http) ? Uni.createFrom().item(new Proof.Of(Person.TOKEN)) : issuer.check(http);
    }

    private static @Nullable Response refusal(RoutingContext http, Proof proof) {
        if (proof instanceof Proof.Of known) {
            Caller.admit(http, known.person());
            return null;
        }
        if (proof instanceof Proof.Unverifiable unverifiable) {
            return Problems.answer(503, unverifiable.why()).build();
        }
        // Only a browser's session leads elsewhere.
        return Problems.answer(401, ((Proof.Lacking) proof).why())
                .header(HttpHeaders.WWW_AUTHENTICATE, "Bearer")
                .build();
    }
}
