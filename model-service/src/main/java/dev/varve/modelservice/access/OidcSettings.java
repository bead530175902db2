package dev.varve.modelservice.access;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The settings {@code VARVE_OIDC_*}. Without an issuer, the others are ignored. */
@ConfigMapping(prefix = "varve.oidc")
public interface OidcSettings {
    Optional<String> issuer();

    Optional<String> clientId();

    Optional<String> clientSecret();

    /** The {@code aud} that the API's tokens must have; by default the client's id. */
    Optional<String> audience();

    /** The scopes that the console asks for, besides {@code openid}. */
    @WithDefault("profile,email")
    List<String> scopes();

    /** The claims in which a token lists its roles; by default those that the usual issuers use. */
    Optional<List<String>> roleClaims();

    /** The defaults name Varve, since a bare "admin" at a shared issuer may well mean another product's. */
    @WithDefault("varve-viewer")
    Set<String> viewers();

    @WithDefault("varve-operator")
    Set<String> operators();

    @WithDefault("varve-admin")
    Set<String> admins();
}
