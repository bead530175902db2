package dev.varve.modelservice.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import dev.varve.model.error.Refusal;
import dev.varve.protocol.api.ConsolePass;
import io.quarkus.runtime.Startup;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Instant;
import java.util.Optional;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/**
 * {@code VARVE_TOKEN}: the shared secret that opens the API and the console with the role admin. With OIDC it is
 * optional.
 */
@Startup
@ApplicationScoped
public class AdminToken {
    private static final String SCHEME = "Bearer ";

    private final Optional<String> secret;

    AdminToken(@ConfigProperty(name = "varve.token") Optional<String> token, OidcSettings oidc) {
        secret = token.filter(text -> !text.isBlank()).map(String::strip);
        if (secret.isEmpty() && oidc.issuer().isEmpty()) {
            throw new Refusal("The model service does not start without a token or OIDC. Set VARVE_TOKEN to a long"
                    + " random text, or set VARVE_OIDC_ISSUER, VARVE_OIDC_CLIENT_ID and VARVE_OIDC_CLIENT_SECRET.");
        }
    }

    /** The request's bearer token, which may be this token or a JWT of the issuer. */
    public static Optional<String> bearer(RoutingContext request) {
        return Optional.ofNullable(request.request().getHeader(HttpHeaders.AUTHORIZATION))
                .filter(header -> header.regionMatches(true, 0, SCHEME, 0, SCHEME.length()))
                .map(header -> header.substring(SCHEME.length()));
    }

    public boolean exists() {
        return secret.isPresent();
    }

    public boolean is(String text) {
        return secret.filter(own -> digest(own).equals(digest(text.strip()))).isPresent();
    }

    public boolean carriedBy(RoutingContext request) {
        return bearer(request).filter(this::is).isPresent();
    }

    public String issue(ConsolePass kind) {
        return kind.issue(secret.orElseThrow(), Instant.now());
    }

    /** Whether the pass was issued with this token, and has not expired. */
    public boolean signed(ConsolePass kind, String pass) {
        return secret.filter(own -> kind.holds(pass, own, Instant.now())).isPresent();
    }

    /** Digests have one length and compare in constant time, so the time tells nothing of the token. */
    private static HashCode digest(String token) {
        return Hashing.sha256().hashString(token, UTF_8);
    }
}
