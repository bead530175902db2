package dev.varve.modelservice.http;

import jakarta.inject.Singleton;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import java.util.Optional;
import org.jboss.resteasy.reactive.server.ServerRequestFilter;

/** Lets only those who have the token into the API. The console's gate covers every other path. */
@Singleton
public class TokenCheck {
    private final Token token;

    TokenCheck(Token token) {
        this.token = token;
    }

    public static boolean covers(ContainerRequestContext request) {
        return request.getUriInfo().getPath().startsWith("/api");
    }

    @ServerRequestFilter(preMatching = true)
    Optional<Response> check(ContainerRequestContext request) {
        if (!covers(request) || token.carriedBy(request)) {
            return Optional.empty();
        }
        return Optional.of(
                Problems.answer(401, "The API needs the header 'Authorization: Bearer TOKEN', with Varve's token.")
                        .header(HttpHeaders.WWW_AUTHENTICATE, "Bearer")
                        .build());
    }
}
