package dev.varve.e2e.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.e2e.harness.AppProcess;
import dev.varve.e2e.harness.LocalIssuer;
import dev.varve.e2e.harness.VarveClient;
import dev.varve.e2e.harness.VarveWithOidc;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.extension.ExtendWith;

/** The model service as its own app, with an issuer and no token. */
@ExtendWith(VarveWithOidc.Shared.class)
@DisabledIfSystemProperty(named = "service.app.skip", matches = "true", disabledReason = "needs the services' apps")
class OidcAloneTest {
    private static final Pattern ADDRESS = Pattern.compile("Listening on: (http://[\\d.:]+)");

    @Test
    void itStartsWhileTheIssuerIsDownAndServesOnceThatIsUp(VarveWithOidc guarded) {
        VarveClient varve = guarded.varve();
        try (LocalIssuer issuer = new LocalIssuer();
                AppProcess service = AppProcess.start("model-service", settings(varve, issuer), List.of())) {
            Matcher address = ADDRESS.matcher("");
            service.await(() -> address.reset(service.console()).find());
            String url = address.group(1);
            Map<String, Object> claims = issuer.claims("vera");
            claims.put("access", List.of("varve-viewer"));
            String forConsole = issuer.sign(claims);
            claims.put("aud", "varve-api");
            String forApi = issuer.sign(claims);

            HttpResponse<String> early = varve.send(get(url + "/api/jobs", forApi));
            assertThat(early.statusCode()).isEqualTo(503);
            assertThat(early.body()).contains("can't reach its OIDC issuer");
            assertThat(varve.send(page(url + "/model")).body()).contains("reach its OIDC issuer");

            issuer.start();
            assertThat(varve.send(get(url + "/api/jobs", forApi)).statusCode()).isEqualTo(200);
            for (String other : List.of(forConsole, varve.connection("token"), "")) {
                assertThat(varve.send(get(url + "/api/jobs", other)).statusCode())
                        .isEqualTo(401);
            }
            assertThat(varve.send(page(url + "/sign-in")).body())
                    .contains("Sign in with your account")
                    .doesNotContain("name=\"token\"");

            HttpResponse<String> proxied = varve.send(page(url + "/model").header("X-Forwarded-Proto", "https"));
            assertThat(proxied.headers().firstValue("Location").orElseThrow())
                    .startsWith(issuer.url())
                    .contains("redirect_uri=https%3A", "scope=openid+groups");
            assertThat(proxied.headers().firstValue("Set-Cookie").orElseThrow()).containsIgnoringCase("Secure");
        }
    }

    private static Map<String, String> settings(VarveClient varve, LocalIssuer issuer) {
        URI database = URI.create(varve.connection("database"));
        String[] login = database.getUserInfo().split(":", 2);
        Map<String, String> settings = new HashMap<>(issuer.settings());
        settings.put("VARVE_OIDC_AUDIENCE", "varve-api");
        settings.put("VARVE_OIDC_ROLE_CLAIMS", "access");
        settings.put("VARVE_OIDC_SCOPES", "groups");
        settings.put("VARVE_DATABASE_URL", "jdbc:postgresql://127.0.0.1:" + database.getPort() + database.getPath());
        settings.put("VARVE_DATABASE_USER", login[0]);
        settings.put("VARVE_DATABASE_PASSWORD", login[1]);
        settings.put("QUARKUS_HTTP_PORT", "0");
        return varve.kafka().environment(settings);
    }

    private static HttpRequest.Builder get(String address, String token) {
        return HttpRequest.newBuilder(URI.create(address)).header("Authorization", "Bearer " + token);
    }

    private static HttpRequest.Builder page(String address) {
        return HttpRequest.newBuilder(URI.create(address)).header("Accept", "text/html");
    }
}
