package dev.varve.modelservice.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import java.util.Optional;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.jboss.resteasy.reactive.server.ServerRequestFilter;

/** Lets in only those who have the token. It covers every resource, so a new one is closed from the start. */
@Startup
@Singleton
class TokenCheck {
    private static final String SCHEME = "Bearer ";

    private final HashCode expected;

    TokenCheck(@ConfigProperty(name = "varve.token") Optional<String> token) {
        expected = digest(token.filter(text -> !text.isBlank())
                .orElseThrow(() -> new IllegalStateException(
                        "The model service does not start without a token. Set VARVE_TOKEN to a long random text.")));
    }

    @ServerRequestFilter(preMatching = true)
    Optional<Response> check(ContainerRequestContext request) {
        String header = request.getHeaderString(HttpHeaders.AUTHORIZATION);
        if (header != null
                && header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())
                && expected.equals(digest(header.substring(SCHEME.length())))) {
            return Optional.empty();
        }
        return Optional.of(
                Problems.answer(401, "The API needs the header 'Authorization: Bearer TOKEN', with Varve's token.")
                        .header(HttpHeaders.WWW_AUTHENTICATE, "Bearer")
                        .build());
    }

    /** Digests have one length and compare in constant time, so the time tells nothing of the token. */
    private static HashCode digest(String token) {
        return Hashing.sha256().hashString(token.strip(), UTF_8);
    }
}
