package dev.varve.modelservice.access;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The settings {@code VARVE_OIDC_*}. Without an issuer, the others count for nothing. */
@ConfigMapping(prefix = "varve.oidc")
public interface OidcSettings {
    Optional<String> issuer();

    Optional<String> clientId();

    Optional<String> clientSecret();

    /** What the API's tokens must be meant for; by default the client's id. */
    Optional<String> audience();

    /** What the console asks for beside {@code openid}. */
    @WithDefault("profile,email")
    List<String> scopes();

    /** Where a token lists its roles; by default where the usual issuers do. */
    Optional<List<String>> roleClaims();

    /** The defaults name Varve, since a bare "admin" at a shared issuer may well mean another product's. */
    @WithDefault("varve-viewer")
    Set<String> viewers();

    @WithDefault("varve-operator")
    Set<String> operators();

    @WithDefault("varve-admin")
    Set<String> admins();
}
