package dev.varve.modelservice.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.smallrye.config.SmallRyeConfigBuilder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Both classes are made at the start, so what they refuse stops the service. */
class StartTest {
    private static final String ISSUER = "varve.oidc.issuer";

    @Test
    void itNeedsATokenOrAnIssuer() {
        for (Optional<String> token : List.of(Optional.<String>empty(), Optional.of(" \n"))) {
            assertThatThrownBy(() -> new AdminToken(token, settings(Map.of(ISSUER, ""))))
                    .hasMessageContainingAll("VARVE_TOKEN", "VARVE_OIDC_ISSUER");
        }
    }

    @Test
    void withoutATokenNoTextPassesForIt() {
        assertThat(new AdminToken(Optional.of(" "), settings(Map.of(ISSUER, "https://id.example.com"))).is(""))
                .isFalse();
    }

    @Test
    void anIssuerNeedsAnAddressAndAClient() {
        assertThatThrownBy(() -> new OidcTenants(settings(Map.of(ISSUER, "https://id.example.com"))))
                .hasMessageContaining("VARVE_OIDC_CLIENT_ID is needed");
        assertThatThrownBy(() -> new OidcTenants(
                        settings(Map.of(ISSUER, "https://id.example.com", "varve.oidc.client-id", "v"))))
                .hasMessageContaining("VARVE_OIDC_CLIENT_SECRET is needed");
        assertThatThrownBy(
                        () -> new OidcTenants(settings(Map.of(ISSUER, "id.example.com", "varve.oidc.client-id", "v"))))
                .hasMessageContaining("must be the issuer's address");
    }

    private static OidcSettings settings(Map<String, String> values) {
        return new SmallRyeConfigBuilder()
                .withMapping(OidcSettings.class)
                .withDefaultValues(values)
                .build()
                .getConfigMapping(OidcSettings.class);
    }
}
