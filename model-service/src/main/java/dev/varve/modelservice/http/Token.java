package dev.varve.modelservice.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import dev.varve.core.api.Pass;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.HttpHeaders;
import java.time.Instant;
import java.util.Optional;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** The secret that opens the API and the console. */
@Startup
@Singleton
public class Token {
    private static final String SCHEME = "Bearer ";

    private final String secret;

    Token(@ConfigProperty(name = "varve.token") Optional<String> token) {
        secret = token.filter(text -> !text.isBlank())
                .map(String::strip)
                .orElseThrow(() -> new IllegalStateException(
                        "The model service does not start without a token. Set VARVE_TOKEN to a long random text."));
    }

    public boolean is(String text) {
        return digest(secret).equals(digest(text.strip()));
    }

    public boolean carriedBy(ContainerRequestContext request) {
        String header = request.getHeaderString(HttpHeaders.AUTHORIZATION);
        return header != null
                && header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())
                && is(header.substring(SCHEME.length()));
    }

    public String issue(Pass kind) {
        return kind.issue(secret, Instant.now());
    }

    public boolean signed(Pass kind, String pass) {
        return kind.holds(pass, secret, Instant.now());
    }

    /** Digests have one length and compare in constant time, so the time tells nothing of the token. */
    private static HashCode digest(String token) {
        return Hashing.sha256().hashString(token, UTF_8);
    }
}
