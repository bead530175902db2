package dev.varve.modelservice.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.varve.model.error.Refusal;
import io.quarkus.oidc.OidcRequestContext;
import io.quarkus.oidc.OidcTenantConfig;
import io.quarkus.oidc.OidcTenantConfigBuilder;
import io.quarkus.oidc.TenantConfigResolver;
import io.quarkus.oidc.runtime.OidcTenantConfig.ApplicationType;
import io.quarkus.oidc.runtime.OidcTenantConfig.TokenStateManager.Strategy;
import io.quarkus.runtime.Startup;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Configures Quarkus OIDC with two tenants: one checks the API's bearer tokens, and one signs browsers in. Quarkus
 * contacts the issuer only when a request needs it, so the service starts while the issuer is down.
 */
@Startup
@Singleton
class OidcTenants implements TenantConfigResolver {
    private static final int CLOCK_SKEW_SECONDS = 30;
    private static final Duration LONGEST_IDLE = Duration.ofHours(12);
    private static final Duration BETWEEN_KEY_FETCHES = Duration.ofMinutes(1);

    private final @Nullable OidcTenantConfig api;
    private final @Nullable OidcTenantConfig console;

    OidcTenants(OidcSettings settings) {
        api = settings.issuer().isPresent() ? api(settings) : null;
        console = settings.issuer().isPresent() ? console(settings) : null;
    }

    @Override
    public Uni<OidcTenantConfig> resolve(RoutingContext request, OidcRequestContext<OidcTenantConfig> blocking) {
        return Uni.createFrom().item(AdminToken.bearer(request).isPresent() ? api : console);
    }

    private static OidcTenantConfig api(OidcSettings settings) {
        return common(settings, settings.audience().orElse(clientId(settings)))
                .tenantId("api")
                .applicationType(ApplicationType.SERVICE)
                .build();
    }

    private static OidcTenantConfig console(OidcSettings settings) {
        String secret = required(settings.clientSecret(), "VARVE_OIDC_CLIENT_SECRET");
        return common(settings, clientId(settings))
                .tenantId("varve")
                .applicationType(ApplicationType.WEB_APP)
                .credentials(secret)
                .token()
                .refreshExpired()
                .end()
                .tokenStateManager()
                .strategy(Strategy.ID_REFRESH_TOKENS)
                .end()
                .authentication()
                .redirectPath(OidcIssuer.CALLBACK)
                .restorePathAfterRedirect()
                .scopes(settings.scopes())
                .pkceRequired()
                .nonceRequired()
                // Given a short client secret, Quarkus would generate a random key, which no other replica knows.
                .stateSecret(
                        Hashing.sha256().hashString("state " + secret, UTF_8).toString())
                .sessionAgeExtension(LONGEST_IDLE)
                .end()
                .build();
    }

    private static OidcTenantConfigBuilder common(OidcSettings settings, String audience) {
        String issuer = settings.issuer().orElseThrow().strip();
        if (!issuer.matches("https?://[^\\s/?#]+[^\\s?#]*") || issuer.contains("/.well-known/")) {
            throw new Refusal(
                    "VARVE_OIDC_ISSUER must be the issuer's address, as in https://id.example.com/realms/work,"
                            + " without /.well-known/openid-configuration.");
        }
        String client = clientId(settings);
        return OidcTenantConfig.authServerUrl(issuer)
                .clientId(client)
                .roles()
                .roleClaimPath(settings.roleClaims()
                        .orElse(List.of(
                                "roles", "groups", "realm_access/roles", "resource_access/\"" + client + "\"/roles")))
                .end()
                .token()
                .audience(audience)
                .subjectRequired()
                .lifespanGrace(CLOCK_SKEW_SECONDS)
                .forcedJwkRefreshInterval(BETWEEN_KEY_FETCHES)
                // Introspection is off, since Quarkus does not check the audience in its result.
                .allowJwtIntrospection(false)
                .allowOpaqueTokenIntrospection(false)
                .end();
    }

    private static String clientId(OidcSettings settings) {
        return required(settings.clientId(), "VARVE_OIDC_CLIENT_ID");
    }

    private static String required(Optional<String> value, String name) {
        return value.map(String::strip)
                .filter(text -> !text.isEmpty())
                .orElseThrow(() -> new Refusal(
                        "VARVE_OIDC_ISSUER is set, so " + name + " is needed too. Take it from Varve's client there."));
    }
}
